import { IntList } from '../../../common/index.js';
import { bytesOf } from '../../support/bytes.js';
import type { Pacer } from '../../support/Pacer.js';
import type { Spill } from '../../support/Spill.js';
import type { LinkBatch, PageSet } from '../PageSet.js';
import { type FarmReport, FEEDER_LINKS, findFarms } from './farms.js';
import { type EdgeRuns, pageRank } from './pageRank.js';

/** The links between numbered pages. Memory holds a few numbers a page; the links themselves are streamed. */
export class LinkGraph {
  readonly incoming: Uint32Array;
  /** The last page that linked to each, so that several spellings of one target make one edge. */
  private lastSources: Int32Array;

  constructor(
    private readonly pages: PageSet,
    private readonly edges: Spill,
  ) {
    this.incoming = new Uint32Array(pages.size);
    this.lastSources = new Int32Array(pages.size).fill(-1);
  }

  /** Gives two counts for each link: of the pages that vote for its text, and of the feeders among them. */
  async add(batch: LinkBatch): Promise<Uint32Array> {
    const { lastSources } = this;
    const { isLive, isPrivate } = this.pages;
    const { targets } = batch;
    const votes = new Uint32Array(targets.length * 2);
    const run = new IntList();
    batch.forEachPage((source, { values: links, length }) => {
      if (!isLive[source]) return;
      run.push(source);
      run.push(0);
      const start = run.length;
      for (let at = 0; at < length; at++) {
        const target = targets[links[at]];
        if (target < 0 || target === source || lastSources[target] === source) continue;
        lastSources[target] = source;
        this.incoming[target]++;
        run.push(target);
      }
      for (let at = 0; at < length; at++) {
        const link = links[at];
        const target = targets[link];
        // The words of a private page must not be found through a public one.
        if (target < 0 || target === source || isPrivate[source] > isPrivate[target]) continue;
        votes[link * 2]++;
        if (run.length - start <= FEEDER_LINKS) votes[link * 2 + 1]++;
      }
      if (run.length === start) run.length -= 2;
      else run.values[start - 1] = run.length - start;
    });
    await this.edges.add(bytesOf(run.values.slice(0, run.length)));
    return votes;
  }

  /** No links may be added afterwards. */
  async rank(pacer: Pacer): Promise<FarmReport & { ranks: Float32Array }> {
    this.lastSources = new Int32Array(0);
    const edges = edgeRunsOf(this.edges);
    const ranks = await pageRank(this.pages.isLive, edges, pacer);
    return { ranks, ...findFarms(ranks, edges) };
  }
}

export function edgeRunsOf(edges: Spill): EdgeRuns {
  return function* () {
    for (const bytes of edges.chunks()) yield new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  };
}
