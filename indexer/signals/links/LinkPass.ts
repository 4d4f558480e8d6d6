import { ByteWriter } from '../../support/bytes.js';
import type { Pacer } from '../../support/Pacer.js';
import type { Spill } from '../../support/Spill.js';
import type { LinkBatch, PageSet } from '../PageSet.js';
import type { FarmReport } from './farms.js';
import { edgeRunsOf, LinkGraph } from './LinkGraph.js';
import type { EdgeRuns } from './pageRank.js';
import { sortByDocument, type SortedTexts, surveyTexts, type TextSurvey } from './sortByDocument.js';

/** What passes these many bytes waits in scratch files. */
const EDGE_BUDGET = 8 << 20;
const TEXT_BUDGET = 8 << 20;

/** The columns have a value for each page. */
export interface LinkFindings extends FarmReport {
  /** PageRank, with a mean of 1. */
  ranks: Float32Array;
  /** How many pages link to it. */
  incoming: Uint32Array;
  /** Streams the link graph. */
  edges: EdgeRuns;
}

/** Reads every link once, and gives PageRank and each page's incoming link text. */
export class LinkPass {
  private readonly edges: Spill;
  /** By the bucket that the links lead into. */
  private readonly texts: Spill[];
  private running?: Promise<LinkFindings>;

  constructor(
    private readonly pages: PageSet,
    newSpill: (budget: number) => Spill,
    private readonly pacer: Pacer,
  ) {
    this.edges = newSpill(EDGE_BUDGET);
    this.texts = pages.bucketStarts.map((_, bucket) => newSpill((TEXT_BUDGET * this.sizeOf(bucket)) / pages.size));
  }

  /** The first call does the work. */
  findings(): Promise<LinkFindings> {
    return (this.running ??= this.run());
  }

  /** After `findings`: what link texts the pages of one bucket have. */
  surveyOf(bucket: number): TextSurvey {
    return surveyTexts(this.texts[bucket], this.sizeOf(bucket));
  }

  /** The texts themselves, for `creditedTexts`. A page whose size is given as 0 is left out. */
  textsInto(bucket: number, sizes = this.surveyOf(bucket).sizes): SortedTexts {
    return sortByDocument(this.texts[bucket], sizes);
  }

  /** Removes the scratch files. */
  async discard(): Promise<void> {
    for (const spill of [this.edges, ...this.texts]) await spill.discard();
  }

  private async run(): Promise<LinkFindings> {
    const graph = new LinkGraph(this.pages, this.edges);
    for await (const batch of this.pages.linkBatches()) {
      await this.addTexts(batch, await graph.add(batch));
      await this.pacer.pause();
    }
    return { ...(await graph.rank(this.pacer)), incoming: graph.incoming, edges: edgeRunsOf(this.edges) };
  }

  private async addTexts(batch: LinkBatch, votes: Uint32Array): Promise<void> {
    const { bucketStarts } = this.pages;
    const writers: (ByteWriter | undefined)[] = [];
    for (let link = 0; link < batch.targets.length; link++) {
      if (votes[link * 2] === 0) continue;
      const target = batch.targets[link];
      let bucket = bucketStarts.length - 1;
      while (bucketStarts[bucket] > target) bucket--;
      const writer = (writers[bucket] ??= new ByteWriter());
      writer.varint(target - bucketStarts[bucket]);
      writer.varint(votes[link * 2]);
      writer.varint(votes[link * 2 + 1]);
      batch.writeText(link, writer);
    }
    for (const [bucket, writer] of writers.entries()) if (writer) await this.texts[bucket].add(writer.take());
  }

  private sizeOf(bucket: number): number {
    const { bucketStarts, size } = this.pages;
    return (bucketStarts[bucket + 1] ?? size) - bucketStarts[bucket];
  }
}
