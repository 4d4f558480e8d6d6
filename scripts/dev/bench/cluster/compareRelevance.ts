import { evaluate, OpenSearchSource, SearchService } from '../../../../ranker/index.js';
import { printHeader, printRow } from '../harness/figures.js';
import type { Workspace } from '../harness/Workspace.js';
import { buildSet, crawlSet } from '../relevance/buildSet.js';
import type { TestSet } from '../relevance/testSets.js';
import type { BenchServices } from './BenchServices.js';

const LARGEST_GAP = 0.03;

/** Crawls and indexes each set in a folder and on a cluster. Resolves to the sets on which the two are too far apart. */
export async function compareRelevance(
  workspace: Workspace,
  services: BenchServices,
  sets: TestSet[],
): Promise<string[]> {
  const failures: string[] = [];
  printHeader('Set', 'Measure', 'Embedded', 'Cluster', 'Same first result');
  for (const set of sets) {
    const { cluster, flags } = services.newCluster();
    await crawlSet(set, (...parameters) => workspace.dowser([...parameters, ...flags]));
    await workspace.dowser(['index', ...flags]);
    const embedded = SearchService.over(await buildSet(set, workspace.emptyFolder('embedded')));
    const own = await evaluate(embedded, set.queries).finally(() => embedded.close());
    const remote = await evaluate(new SearchService(new OpenSearchSource(cluster)), set.queries).finally(() =>
      cluster.close(),
    );
    const same = own.scores.filter(({ first }, at) => first === remote.scores[at].first).length / own.scores.length;
    const figures = [own, remote].map((each) => each[set.measure].toFixed(3));
    printRow(set.name, set.measure === 'mrr' ? 'MRR@10' : 'nDCG@10', ...figures, `${Math.round(same * 100)}%`);
    if (Math.abs(own[set.measure] - remote[set.measure]) > LARGEST_GAP) failures.push(set.name);
  }
  return failures;
}
