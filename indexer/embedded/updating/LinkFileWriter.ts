import PQueue from 'p-queue';
import type { Workers } from '../building/Workers.js';
import { mergeTerms, type TermFile } from '../merging/mergeTerms.js';
import { renumber } from '../merging/SegmentMerger.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';
import type { Pacer } from '../../support/Pacer.js';
import type { SortedTexts } from '../../signals/links/sortByDocument.js';
import { SITE_SIGNALS } from '../../signals/siteSignals.js';
import { signalSection } from '../reading/LinkData.js';

/** Link texts are inverted about this many bytes at a time, since each takes many times its size meanwhile. */
const MAX_PART_BYTES = 1 << 20;

/** What was found for one segment. The arrays have a value for each of its documents. */
export interface SegmentFindings {
  segment: Segment;
  readTexts(): SortedTexts;
  isFarmed: Uint8Array;
  ranks: Float32Array;
  adjustedRanks: Float32Array;
  incoming: Uint32Array;
  duplicateGroups: Uint32Array;
  signals: Map<string, Float64Array>;
}

type Column = Uint8Array | Uint32Array | Float32Array | Float64Array;

/** Writes link files: incoming link texts are inverted in parts, by the threads, and then merged. */
export class LinkFileWriter {
  private readonly partBytes: number;

  constructor(
    private readonly draft: IndexDraft,
    private readonly workers: Workers,
    private readonly pacer: Pacer,
    batchBytes: number,
  ) {
    this.partBytes = Math.min(batchBytes, MAX_PART_BYTES);
  }

  async write(findings: SegmentFindings): Promise<void> {
    const newDocs = [new Int32Array(findings.segment.size).map((_, doc) => doc)];
    await this.store(findings.segment, [findings], newDocs, await this.invert([findings], newDocs));
  }

  /** Merges the segments while the threads work, and writes the link file of the one that they become. */
  async writeMerged(sources: SegmentFindings[]): Promise<void> {
    const segments = sources.map(({ segment }) => segment);
    const newDocs = renumber(segments);
    const work = [this.invert(sources, newDocs), this.draft.merge(segments, this.pacer)] as const;
    // After a failure, nothing may still be writing when the draft is closed.
    await Promise.allSettled(work);
    const [parts, merged] = await Promise.all(work);
    await this.store(merged, sources, newDocs, parts);
  }

  private async store(
    segment: Segment,
    sources: SegmentFindings[],
    newDocs: Int32Array[],
    parts: TermFile[],
  ): Promise<void> {
    const lengths = new Uint8Array(segment.size);
    for (const part of parts) scatter(part.file.section('lengths'), part.newDocs, lengths);
    const gather = (type: new (length: number) => Column, valuesOf: (source: SegmentFindings) => Column): Column => {
      const column = new type(segment.size);
      sources.forEach((source, number) => scatter(valuesOf(source), newDocs[number], column));
      return column;
    };
    await this.draft.setLinks(segment, this.pacer, async (target) => {
      const writeUnlessAll = (usual: number, name: string, column: Column): void => {
        if (column.some((value) => value !== usual)) target.section(name, column);
      };
      const columns = {
        ranks: gather(Float32Array, ({ ranks }) => ranks),
        standings: gather(Float32Array, ({ adjustedRanks }) => adjustedRanks),
        incoming: gather(Uint32Array, ({ incoming }) => incoming),
      };
      for (const [name, column] of Object.entries(columns)) target.section(name, column);
      const groups = gather(Uint32Array, ({ duplicateGroups }) => duplicateGroups);
      writeUnlessAll(0, 'folds', groups);
      for (const { name, fallback } of SITE_SIGNALS) {
        const values = gather(Float64Array, ({ signals }) => signals.get(name) as Float64Array);
        writeUnlessAll(fallback, signalSection(name), values);
      }
      target.section('lengths', lengths);
      await mergeTerms(parts, target, segment.size);
    });
    for (const { file } of parts) await this.draft.discard(file);
  }

  private async invert(sources: SegmentFindings[], newDocs: Int32Array[]): Promise<TermFile[]> {
    // Each thread has its next part at hand.
    const queue = new PQueue({ concurrency: this.workers.threads * 2 });
    const parts = sources.flatMap((source, number) => {
      const { segment, isFarmed } = source;
      const { bytes, starts } = source.readTexts();
      const invertPart = async (first: number, end: number): Promise<TermFile> => {
        const chunks = await this.workers.linkTerms({
          texts: bytes.slice(starts[first], starts[end]),
          ends: starts.slice(first + 1, end + 1).map((offset) => offset - starts[first]),
          isFarmed: isFarmed.slice(first, end),
          languages: segment.languages.slice(first, end),
          languageNames: segment.languageNames,
        });
        await this.pacer.pause();
        return { file: await this.draft.scratchFile(chunks), newDocs: newDocs[number].subarray(first, end) };
      };
      return this.partsOf(starts).map(([first, end]) => queue.add(() => invertPart(first, end)));
    });
    return Promise.all(parts).finally(() => (queue.clear(), queue.onIdle()));
  }

  private partsOf(starts: Uint32Array): [first: number, end: number][] {
    const parts: [number, number][] = [];
    for (let first = 0, end = 1; end < starts.length; end++) {
      if (end === starts.length - 1 || starts[end] - starts[first] >= this.partBytes)
        parts.push([first, (first = end)]);
    }
    return parts;
  }
}

function scatter(values: ArrayLike<number>, newDocs: Int32Array, target: Column): void {
  for (let doc = 0; doc < newDocs.length; doc++) if (newDocs[doc] >= 0) target[newDocs[doc]] = values[doc];
}
