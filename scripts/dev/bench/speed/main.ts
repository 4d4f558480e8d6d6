import { Argument, Command, Option } from 'commander';
import { printHeader, runBenchmark } from '../harness/figures.js';
import { installDebianPackages, Workspace } from '../harness/Workspace.js';
import { compareRendering } from '../render/compareRendering.js';
import { serveDocsWeb } from './docsWeb.js';
import { comparePdfSpeed } from './pdfSpeed.js';
import { Peers } from './Peers.js';
import { readQueries, type TimedQuery } from './queries.js';
import { SEARCH_PEERS, type SearchPeerName } from './installSearchPeers.js';
import { SpeedBench } from './SpeedBench.js';

const PARTS = ['crawl', 'index', 'search', 'serve', 'pdf', 'render'] as const;
const PEER_NAMES = Object.keys(SEARCH_PEERS);

interface Options {
  rounds: number;
  peers: SearchPeerName[];
  queries?: string;
  renderedPages: number;
}

const command = new Command('npm run bench --')
  .description('Compares Dowser with Crawlee, Lucene, tantivy, SQLite FTS5 and pdftotext on real documentation.')
  .addArgument(new Argument('[PART...]', 'what to measure').choices(PARTS).default(PARTS))
  .option('--rounds <N>', 'how many runs each median is of', Number, 3)
  .addOption(
    new Option('--peers <NAME...>', 'the libraries for index and search').choices(PEER_NAMES).default(PEER_NAMES),
  )
  .option('--queries <FILE>', 'lines of any, all or phrase, a tab and the words (default: drawn from the pages)')
  .option('--rendered-pages <N>', 'the size of the generated application for render', Number, 200)
  .parse();

await runBenchmark(async () => {
  const options = command.opts<Options>();
  const queries = options.queries === undefined ? undefined : readQueries(options.queries);
  const parts = command.processedArgs[0] as typeof PARTS;
  const workspace = new Workspace();
  const webParts = parts.filter((part) => part !== 'pdf' && part !== 'render');
  const bench = webParts.length > 0 ? await setUpWeb(workspace, options, queries) : undefined;
  printHeader('Work', 'Dowser', 'Compared with', 'Ratio');
  for (const part of webParts) await bench?.[part]();
  if (parts.includes('pdf')) await comparePdfSpeed(workspace, options.rounds);
  if (parts.includes('render')) await compareRendering(workspace, options.rounds, options.renderedPages);
});

async function setUpWeb(workspace: Workspace, { rounds, peers }: Options, queries?: TimedQuery[]): Promise<SpeedBench> {
  // The compiler is for the SQLite binding, where no binary of it can be downloaded.
  await installDebianPackages([
    'nginx',
    'wrk',
    'liblucene8-java',
    'default-jdk-headless',
    'g++',
    'make',
    'python3-venv',
  ]);
  const searchPeers = [];
  for (const name of peers) searchPeers.push(await SEARCH_PEERS[name](workspace));
  return new SpeedBench(
    workspace,
    await Peers.install(workspace),
    searchPeers,
    await serveDocsWeb(workspace),
    rounds,
    queries,
  );
}
