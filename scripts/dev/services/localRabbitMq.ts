import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Daemon } from './Daemon.js';
import { SERVER_PATH, type ServiceRecipe, subfolder } from './LocalService.js';

/** It runs from its own `bin` folder, since Debian's wrapper would switch to the system's user and data. */
export const localRabbitMq: ServiceRecipe = (folder, layout) => {
  const home = subfolder(folder, 'rabbitmq');
  const [port, nodePort, mapperPort] = [10, 11, 12].map((offset) => layout.port + offset);
  const [mapper, server] = [new Daemon(home, 'epmd'), new Daemon(home, 'rabbitmq')];
  const env = {
    PATH: `/usr/lib/rabbitmq/bin:${SERVER_PATH}`,
    LANG: 'C.UTF-8',
    HOME: home,
    ERL_EPMD_ADDRESS: '127.0.0.1',
    ERL_EPMD_PORT: String(mapperPort),
    RABBITMQ_NODENAME: 'dowser@localhost',
    RABBITMQ_DIST_PORT: String(nodePort),
    RABBITMQ_CONFIG_FILE: join(home, 'rabbitmq.conf'),
    RABBITMQ_CONF_ENV_FILE: join(home, 'rabbitmq-env.conf'),
    RABBITMQ_ADVANCED_CONFIG_FILE: join(home, 'advanced.config'),
    RABBITMQ_ENABLED_PLUGINS_FILE: join(home, 'enabled_plugins'),
    RABBITMQ_MNESIA_BASE: join(home, 'data'),
    RABBITMQ_LOG_BASE: join(home, 'logs'),
    RABBITMQ_LOGS: '-',
    RABBITMQ_PID_FILE: join(home, 'rabbitmq.pid'),
    // Erlang's schedulers would otherwise spin while they wait, on cores that the other services need.
    RABBITMQ_SERVER_ADDITIONAL_ERL_ARGS:
      '-kernel inet_dist_use_interface {127,0,0,1} +sbwt none +sbwtdcpu none +sbwtdio none',
  };
  return {
    url: `amqp://dowser:${layout.password}@127.0.0.1:${port}`,
    async start() {
      const lines = [
        `listeners.tcp.1 = 127.0.0.1:${port}`,
        'default_user = dowser',
        `default_pass = ${layout.password}`,
      ];
      // The default of RabbitMQ 4.
      lines.push(`max_message_size = ${16 << 20}`);
      writeFileSync(env.RABBITMQ_CONFIG_FILE, `${lines.join('\n')}\n`);
      await mapper.start({ program: 'epmd', parameters: [], port: mapperPort, env });
      await server.start({ program: 'rabbitmq-server', parameters: [], port, env });
    },
    async stop(signal) {
      await server.stop(signal);
      await mapper.stop(signal);
    },
  };
};
