import { evaluate, OpenSearchSource, SearchService } from '../../../../ranker/index.js';
import { printHeader, printRow } from '../harness/figures.js';
import type { Workspace } from '../harness/Workspace.js';
import { buildSet, crawlSet } from '../relevance/buildSet.js';
import { querySetsOf, type TestSet } from '../relevance/testSets.js';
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
    const clustered = new SearchService(new OpenSearchSource(cluster));
    try {
      for (const { name, queries } of querySetsOf(set)) {
        const [own, remote] = [await evaluate(embedded, queries), await evaluate(clustered, queries)];
        const same = own.scores.filter(({ first }, at) => first === remote.scores[at].first).length / own.scores.length;
        const figures = [own, remote].map((each) => each[set.measure].toFixed(3));
        printRow(name, set.measure === 'mrr' ? 'MRR@10' : 'nDCG@10', ...figures, `${Math.round(same * 100)}%`);
        if (Math.abs(own[set.measure] - remote[set.measure]) > LARGEST_GAP) failures.push(name);
      }
    } finally {
      embedded.close();
      await cluster.close();
    }
  }
  return failures;
}
