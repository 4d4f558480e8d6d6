import { IntList } from '../../../common/index.js';
import { bytesOf } from '../../support/bytes.js';
import { PRIVATE_FLAG } from '../../embedded/format/ColumnWriter.js';
import type { LinkChunk } from '../../embedded/format/linkChunk.js';
import type { Pacer } from '../../support/Pacer.js';
import { type FarmReport, FEEDER_LINKS, findFarms } from './farms.js';
import { pageRank } from './pageRank.js';
import type { Spill } from '../../support/Spill.js';

export const EDGE_BUDGET = 16 << 20;
export const TEXT_BUDGET = 16 << 20;

/** The links between numbered pages. Memory holds a few numbers a page; the links themselves are streamed. */
export class LinkGraph {
  readonly incoming: Uint32Array;
  /** The last page that linked to each, so that several spellings of one target make one edge. */
  private readonly lastSources: Int32Array;

  constructor(
    private readonly isLive: Uint8Array,
    private readonly flags: Uint8Array,
    private readonly edges: Spill,
  ) {
    this.incoming = new Uint32Array(isLive.length);
    this.lastSources = new Int32Array(isLive.length).fill(-1);
  }

  /**
   * Takes the links of the pages from `base` on; `targets` has the page of each link, or -1. Gives two counts for each
   * link: of the pages that vote for its text, and of the feeders among them.
   */
  async add(chunk: Pick<LinkChunk, 'forEachDocument'>, base: number, targets: ArrayLike<number>): Promise<Uint32Array> {
    const { isLive, flags, lastSources } = this;
    const votes = new Uint32Array(targets.length * 2);
    const run = new IntList();
    chunk.forEachDocument((doc, { values: links, length }) => {
      const source = base + doc;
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
        if (target < 0 || target === source || flags[source] & ~flags[target] & PRIVATE_FLAG) continue;
        votes[link * 2]++;
        if (run.length - start <= FEEDER_LINKS) votes[link * 2 + 1]++;
      }
      if (run.length === start) run.length -= 2;
      else run.values[start - 1] = run.length - start;
    });
    await this.edges.add(bytesOf(run.values.slice(0, run.length)));
    return votes;
  }

  async rank(pacer: Pacer): Promise<FarmReport & { ranks: Float32Array }> {
    const ranks = await pageRank(this.isLive, () => this.edgeRuns(), pacer);
    return { ranks, ...findFarms(ranks, () => this.edgeRuns()) };
  }

  private *edgeRuns(): Generator<Uint32Array> {
    for (const bytes of this.edges.chunks()) yield new Uint32Array(bytes.buffer, bytes.byteOffset, bytes.length / 4);
  }
}
