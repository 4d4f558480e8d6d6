import { Argument, Command } from 'commander';
import { DowserError, InputError } from '../../../../common/index.js';
import { runBenchmark } from '../harness/figures.js';
import { Workspace } from '../harness/Workspace.js';
import { collection, COLLECTIONS, documentationSite, SITES, type TestSet } from '../relevance/testSets.js';
import { BenchServices } from './BenchServices.js';
import { compareCrawlers } from './compareCrawlers.js';
import { compareRelevance } from './compareRelevance.js';
import { measureCosts } from './measureCosts.js';

const command = new Command('npm run bench:cluster --')
  .description('Compares a cluster of local services with the embedded set-up.')
  .addArgument(new Argument('<parts...>').choices(['relevance', 'crawlers', 'costs']))
  .option('--judged <DIR>', 'for relevance: the folder that holds judged/, questions/ and collections/')
  .option('--sites <DIR>', `for relevance: the folder that holds the HTML of ${SITES.join(' and ')}`)
  .option('--collections', 'for relevance: score the retrieval collections too')
  .option('--opensearch <DIR>', 'an unpacked OpenSearch', process.env.OPENSEARCH_HOME)
  .parse();
const { judged, sites, collections, opensearch } = command.opts<{
  judged?: string;
  sites?: string;
  collections?: boolean;
  opensearch?: string;
}>();

function testSets(): TestSet[] {
  if (judged === undefined || sites === undefined)
    throw new InputError('The relevance part needs --judged and --sites.');
  return [
    ...SITES.map((name) => documentationSite(name, judged, sites)),
    ...(collections ? COLLECTIONS : []).map((name) => collection(name, judged)),
  ];
}

await runBenchmark(async () => {
  const parts = command.args;
  const sets = parts.includes('relevance') ? testSets() : [];
  const workspace = new Workspace();
  const services = new BenchServices(workspace, opensearch);
  await services.during(async () => {
    const failures = sets.length > 0 ? await compareRelevance(workspace, services, sets) : [];
    if (parts.includes('costs')) await measureCosts(workspace, services);
    if (parts.includes('crawlers')) await compareCrawlers(workspace, services);
    if (failures.length > 0) throw new DowserError(`The cluster ranks too differently on: ${failures.join(', ')}.`);
  });
});
