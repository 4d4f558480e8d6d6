import { Argument, Command } from 'commander';
import { printHeader, runBenchmark } from '../harness/figures.js';
import { installDebianPackages, Workspace } from '../harness/Workspace.js';
import { serveDocsWeb } from './docsWeb.js';
import { Peers } from './Peers.js';
import { readQueries } from './queries.js';
import { SpeedBench } from './SpeedBench.js';

const PARTS = ['crawl', 'index', 'search', 'serve'] as const;

const command = new Command('npm run bench --')
  .description('Compares Dowser with Crawlee, Lucene and SQLite FTS5 on real documentation sites.')
  .addArgument(new Argument('[PART...]', 'what to measure').choices(PARTS).default(PARTS))
  .option('--rounds <N>', 'how many runs each median is of', Number, 3)
  .option('--queries <FILE>', 'lines of any, all or phrase, a tab and the words (default: drawn from the pages)')
  .parse();

await runBenchmark(async () => {
  const options = command.opts<{ rounds: number; queries?: string }>();
  const queries = options.queries === undefined ? undefined : readQueries(options.queries);
  // The compiler is for the SQLite binding, where no binary of it can be downloaded.
  await installDebianPackages(['nginx', 'wrk', 'liblucene8-java', 'default-jdk-headless', 'g++', 'make', 'python3']);
  const workspace = new Workspace();
  const bench = new SpeedBench(
    workspace,
    await Peers.install(workspace),
    await serveDocsWeb(workspace),
    options.rounds,
    queries,
  );
  printHeader('Work', 'Dowser', 'Compared with', 'Ratio');
  for (const part of command.processedArgs[0] as typeof PARTS) await bench[part]();
});
