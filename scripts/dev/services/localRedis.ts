import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { Daemon } from './Daemon.js';
import { runProgram, type ServiceRecipe, subfolder } from './LocalService.js';

/** With several nodes, they are the masters of a Redis Cluster. */
export const localRedis: ServiceRecipe = (folder, { port: firstPort, password, redisNodes }) => {
  const isCluster = redisNodes > 1;
  const nodes = Array.from({ length: redisNodes }, (_, number) => ({
    port: firstPort + number,
    daemon: new Daemon(subfolder(folder, `redis-${number + 1}`), 'redis'),
  }));
  const cli = (...parameters: string[]): Promise<string> =>
    runProgram('redis-cli', parameters, { ...process.env, REDISCLI_AUTH: password });

  const startNode = async ({ port, daemon }: (typeof nodes)[number]): Promise<void> => {
    const settings = join(daemon.folder, 'redis.conf');
    const lines = ['bind 127.0.0.1', `port ${port}`, `requirepass ${password}`, 'save ""'];
    lines.push('appendonly yes', 'appendfsync always', `cluster-enabled ${isCluster ? 'yes' : 'no'}`);
    writeFileSync(settings, `${lines.join('\n')}\n`);
    await daemon.start({ program: 'redis-server', parameters: [settings], port });
  };
  const awaitAnswer = async (answer: string, ...command: string[]): Promise<void> => {
    for (const { port } of nodes)
      while (!(await cli('-p', String(port), ...command)).includes(answer)) await sleep(100);
  };

  return {
    url: `redis://:${password}@127.0.0.1:${firstPort}`,
    async start() {
      await Promise.all(nodes.map(startNode));
      await awaitAnswer('PONG', 'ping');
      if (!isCluster) return;
      if (/cluster_known_nodes:1\b/.test(await cli('-p', String(firstPort), 'cluster', 'info')))
        await cli('--cluster', 'create', ...nodes.map(({ port }) => `127.0.0.1:${port}`), '--cluster-yes');
      await awaitAnswer('cluster_state:ok', 'cluster', 'info');
    },
    async stop(signal) {
      await Promise.all(nodes.map(({ daemon }) => daemon.stop(signal)));
    },
  };
};
