import { mergeTerms, type TermFile } from '../merging/mergeTerms.js';
import { renumber } from '../merging/SegmentMerger.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';
import { DIGEST_SECTION, type LinkTextInverter, type LinkTexts } from './LinkTextInverter.js';
import type { Pacer } from '../../support/Pacer.js';
import { SITE_SIGNALS } from '../../signals/siteSignals.js';
import { signalSection } from '../reading/LinkData.js';

/** What was found for one segment. The arrays have a value for each of its documents. */
export interface SegmentFindings {
  segment: Segment;
  surveyTexts(): LinkTexts;
  ranks: Float32Array;
  adjustedRanks: Float32Array;
  incoming: Uint32Array;
  duplicateGroups: Uint32Array;
  signals: Map<string, Uint8Array | Float64Array>;
}

/** With the digest of each document's link texts, and its number in the segment that is written. */
type Source = SegmentFindings & { digests: Float64Array; newDocs: Int32Array };

type Column = Uint8Array | Uint32Array | Float32Array | Float64Array;

/** Writes link files. Only the link texts that have changed are inverted, and merged with the terms of the others. */
export class LinkFileWriter {
  constructor(
    private readonly draft: IndexDraft,
    private readonly inverter: LinkTextInverter,
    private readonly pacer: Pacer,
  ) {}

  async write(findings: SegmentFindings): Promise<void> {
    const texts = findings.surveyTexts();
    const kept = texts.unchanged();
    const newDocs = new Int32Array(findings.segment.size).map((_, doc) => doc);
    const changed = kept ? newDocs.map((doc) => (kept.newDocs[doc] < 0 ? doc : -1)) : newDocs;
    const parts = await this.inverter.invert([[texts, changed]]);
    await this.store(findings.segment, [{ ...findings, digests: texts.digests, newDocs }], parts, kept);
  }

  /** Merges the segments while the threads work, and writes the link file of the one that they become. */
  async writeMerged(findings: SegmentFindings[]): Promise<void> {
    const segments = findings.map(({ segment }) => segment);
    const [texts, newDocs] = [findings.map((own) => own.surveyTexts()), renumber(segments)];
    const inverting = this.inverter.invert(texts.map((own, number) => [own, newDocs[number]]));
    const work = [inverting, this.draft.merge(segments, this.pacer)] as const;
    // After a failure, nothing may still be writing when the draft is closed.
    await Promise.allSettled(work);
    const [parts, merged] = await Promise.all(work);
    const sources = findings.map((own, number) => ({
      ...own,
      digests: texts[number].digests,
      newDocs: newDocs[number],
    }));
    await this.store(merged, sources, parts);
  }

  private async store(segment: Segment, sources: Source[], parts: TermFile[], kept?: TermFile): Promise<void> {
    const lengths = new Uint8Array(segment.size);
    for (const part of kept ? [kept, ...parts] : parts) scatter(part.file.section('lengths'), part.newDocs, lengths);
    const gather = (type: new (length: number) => Column, valuesOf: (source: Source) => Column): Column => {
      const column = new type(segment.size);
      for (const source of sources) scatter(valuesOf(source), source.newDocs, column);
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
        const values = gather(Float64Array, ({ signals }) => signals.get(name) as Column);
        writeUnlessAll(fallback, signalSection(name), values);
      }
      target.section('lengths', lengths);
      target.section(
        DIGEST_SECTION,
        gather(Float64Array, ({ digests }) => digests),
      );
      await mergeTerms(parts, target, segment.size, kept);
    });
    for (const { file } of parts) await this.draft.discard(file);
  }
}

function scatter(values: ArrayLike<number>, newDocs: Int32Array, target: Column): void {
  for (let doc = 0; doc < newDocs.length; doc++) if (newDocs[doc] >= 0) target[newDocs[doc]] = values[doc];
}
