import PQueue from 'p-queue';
import type { Workers } from '../building/Workers.js';
import { ByteReader } from '../format/bytes.js';
import { FIELD_COUNT } from '../format/fields.js';
import { mergeTerms, type TermFile } from '../merging/mergeTerms.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from '../updating/IndexDraft.js';
import type { Pacer } from '../updating/Pacer.js';
import type { Spill } from './Spill.js';

/** Link texts are inverted about this many bytes at a time, since each takes a hundred times its size meanwhile. */
const MAX_PART_BYTES = 1 << 19;

/** A value for each document of one segment. */
export interface LinkColumns {
  ranks: Float32Array;
  standings: Float32Array;
  incoming: Uint32Array;
  folds: Uint32Array;
}

/** Writes the link file of a segment: its incoming link texts are inverted in parts, by the threads, and then merged. */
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

  async write(segment: Segment, texts: Spill, isFarmed: Uint8Array, columns: LinkColumns): Promise<void> {
    const parts = await this.invert(segment, sortByDocument(texts, segment.size), isFarmed);
    const lengths = new Uint8Array(segment.size * FIELD_COUNT);
    for (const { file, newDocs } of parts) lengths.set(file.section('lengths'), newDocs[0] * FIELD_COUNT);
    await this.draft.setLinks(segment, this.pacer, async (target) => {
      for (const [name, column] of Object.entries({ ...columns, lengths })) target.section(name, column);
      await mergeTerms(parts, target, lengths);
    });
    for (const { file } of parts) await this.draft.discard(file);
  }

  private async invert(segment: Segment, { bytes, starts }: SortedTexts, isFarmed: Uint8Array): Promise<TermFile[]> {
    const invertPart = async (first: number, end: number): Promise<TermFile> => {
      const chunks = await this.workers.linkTerms({
        texts: bytes.slice(starts[first], starts[end]),
        ends: starts.slice(first + 1, end + 1).map((offset) => offset - starts[first]),
        isFarmed: isFarmed.slice(first, end),
        languages: segment.languages.slice(first, end),
        languageNames: segment.languageNames,
      });
      await this.pacer.pause();
      return {
        file: await this.draft.scratchFile(chunks),
        newDocs: Int32Array.from({ length: end - first }, (_, doc) => first + doc),
      };
    };
    const queue = new PQueue({ concurrency: this.workers.threads });
    const parts: Promise<TermFile>[] = [];
    for (let first = 0, end = 1; end <= segment.size; end++) {
      if (end < segment.size && starts[end] - starts[first] < this.partBytes) continue;
      const range = [first, end] as const;
      parts.push(queue.add(() => invertPart(...range)));
      first = end;
    }
    // After a failure, no part may still be writing when the draft is closed.
    return Promise.all(parts).finally(() => (queue.clear(), queue.onIdle()));
  }
}

interface SortedTexts {
  bytes: Uint8Array;
  /** Where the records of each document start, and then where the last ends. */
  starts: Uint32Array;
}

/** The spill's records each start with a document, which is left out. */
function sortByDocument(texts: Spill, docCount: number): SortedTexts {
  const forEachRecord = (visit: (doc: number, chunk: Uint8Array, start: number, end: number) => void): void => {
    for (const chunk of texts.chunks()) {
      for (const reader = new ByteReader(chunk); reader.hasMore;) {
        const doc = reader.varint();
        const start = reader.at;
        reader.varint();
        reader.varint();
        reader.skipText();
        visit(doc, chunk, start, reader.at);
      }
    }
  };
  const starts = new Uint32Array(docCount + 1);
  forEachRecord((doc, _, start, end) => (starts[doc + 1] += end - start));
  for (let doc = 0; doc < docCount; doc++) starts[doc + 1] += starts[doc];
  const bytes = new Uint8Array(starts[docCount]);
  const next = starts.slice();
  forEachRecord((doc, chunk, start, end) => {
    for (let at = start; at < end; at++) bytes[next[doc]++] = chunk[at];
  });
  return { bytes, starts };
}
