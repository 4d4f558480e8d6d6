import { Command } from 'commander';
import { InputError } from '../../../../common/index.js';
import { figure, printHeader, printRow, runBenchmark } from '../harness/figures.js';
import { installDebianPackages, Workspace } from '../harness/Workspace.js';
import { HOSTS } from './generatedPages.js';
import { ScaleBench } from './ScaleBench.js';

const command = new Command('npm run bench:scale --')
  .description('Runs crawl, index and serve on a generated web of 1,000 hosts, at two sizes.')
  .option('--small <PAGES>', 'the smaller size', Number, 100_000)
  .option('--large <PAGES>', 'the larger size', Number, 1_000_000)
  .option('--no-polite', 'leave out the crawl of slow hosts')
  .parse();

await runBenchmark(async () => {
  const { small, large, polite } = command.opts<{ small: number; large: number; polite: boolean }>();
  if (!(small > 0 && large > small && small % HOSTS === 0 && large % HOSTS === 0)) {
    throw new InputError(`The sizes must be multiples of ${HOSTS}, and --large the larger.`);
  }
  await installDebianPackages(['wrk']);
  const bench = new ScaleBench(new Workspace());
  const [few, many] = [await bench.measure(small), await bench.measure(large)];
  printHeader('Figure', `${figure(small)} pages`, `${figure(large)} pages`, 'Growth');
  for (const name of Object.keys(few)) {
    const perMillion = ((many[name] - few[name]) * 1e6) / (large - small);
    printRow(
      name,
      few[name],
      many[name],
      name.includes('live') ? `${figure(perMillion)} MB a million` : `${figure(many[name] / few[name])}×`,
    );
  }
  if (polite)
    console.log(`\nPolite crawl: ${figure(await bench.politeRate())} pages/s of the ${figure(HOSTS)} allowed.`);
});
