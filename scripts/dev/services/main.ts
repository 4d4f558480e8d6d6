/** `npm run services`: starts and stops the services of a cluster on this machine. */
import { Argument, Command } from 'commander';
import {
  InputError,
  numberBetween,
  optionalSetting,
  SERVICE_NAMES,
  type ServiceName,
  SettingSources,
} from '../../../common/index.js';
import { describeFailure } from '../../cli/describeFailure.js';
import { LocalServices } from './LocalServices.js';

const numbers = {
  port: optionalSetting('N', numberBetween(1024, 55_000, true), 'the first of the 40 ports to use (default: 17300)'),
  redisNodes: optionalSetting('N', numberBetween(1, 9, true), '1 (the default), or 3 to 9 for a Redis Cluster'),
};

const program = new Command('npm run services --')
  .description('Run Redis, RabbitMQ, MariaDB and OpenSearch on loopback.')
  .addArgument(new Argument('<action>').choices(['start', 'stop']))
  .addArgument(new Argument('[services...]', 'only these').choices(SERVICE_NAMES))
  .option('--dir <DIR>', 'the folder for their data', './services')
  .option('--opensearch <DIR>', 'an unpacked OpenSearch (default: from conda-forge, with micromamba)')
  .option('--port <N>', numbers.port.help)
  .option('--redis-nodes <N>', numbers.redisNodes.help)
  .action(async (action: string, named: ServiceName[], flags: { dir: string; opensearch?: string }) => {
    const choices = new SettingSources(flags).read(numbers);
    if (choices.redisNodes === 2) throw new InputError('A Redis Cluster needs three nodes. Give --redis-nodes 3.');
    if (action === 'stop' && !LocalServices.existIn(flags.dir))
      throw new InputError(`No services were started in ${flags.dir}. Give the --dir that they were started with.`);
    const services = new LocalServices(flags.dir, { ...choices, opensearchHome: flags.opensearch });
    const names = named.length > 0 ? named : SERVICE_NAMES;
    if (action === 'stop') return services.stop(names);
    console.error(`Starting ${names.join(', ')}...`);
    await services.start(names);
    console.error(`Running. Give each command: --settings ${services.settingsFile}`);
  });

await program.parseAsync().catch((error: unknown) => {
  console.error(`services: ${describeFailure(error)}`);
  process.exitCode = 1;
});
