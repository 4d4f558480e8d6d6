import PQueue from 'p-queue';
import { IntList } from '../../../common/index.js';
import { CREDIT_VERSION } from '../../signals/links/linkText.js';
import type { SortedTexts, TextSurvey } from '../../signals/links/sortByDocument.js';
import type { Pacer } from '../../support/Pacer.js';
import type { Workers } from '../building/Workers.js';
import type { TermFile } from '../merging/mergeTerms.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';

/** Link texts are inverted about this many bytes at a time, since each takes many times its size meanwhile. */
const MAX_PART_BYTES = 1 << 20;
/** The texts of this many parts are sorted together, and held meanwhile. Popular pages may have very many. */
const PARTS_AT_ONCE = 16;

/** The section of a link file that tells which link texts the terms of each document were made from. */
export const DIGEST_SECTION = `textDigests.${CREDIT_VERSION}`;

/** The incoming link texts of one segment. */
export class LinkTexts {
  /** For each document. */
  readonly digests: Float64Array;
  readonly sizes: Uint32Array;

  constructor(
    readonly segment: Segment,
    readonly isFarmed: Uint8Array,
    { sizes, hashes }: TextSurvey,
    readonly read: (sizes: Uint32Array) => SortedTexts,
  ) {
    this.sizes = sizes;
    this.digests = new Float64Array(segment.size).map(
      (_, doc) => ((hashes[doc * 2] >>> 12) * 2 + isFarmed[doc]) * 2 ** 32 + hashes[doc * 2 + 1],
    );
  }

  /** The segment's last link file, without the documents whose texts have changed since. */
  unchanged(): TermFile | undefined {
    const file = this.segment.links?.file;
    if (!file?.hasSection(DIGEST_SECTION)) return undefined;
    const before = file.readColumn(DIGEST_SECTION, Float64Array);
    return {
      file,
      newDocs: new Int32Array(before.length).map((_, doc) => (before[doc] === this.digests[doc] ? doc : -1)),
    };
  }
}

/** Some link texts, and the number that each of their documents gets, or -1 if it is left out. */
export type NumberedTexts = [texts: LinkTexts, newDocs: Int32Array];

/** Has the threads invert link texts in parts, each of which becomes a scratch file. */
export class LinkTextInverter {
  private readonly partBytes: number;

  constructor(
    private readonly draft: IndexDraft,
    private readonly workers: Workers,
    private readonly pacer: Pacer,
    batchBytes: number,
  ) {
    this.partBytes = Math.min(batchBytes, MAX_PART_BYTES);
  }

  async invert(sources: NumberedTexts[]): Promise<TermFile[]> {
    // Each thread has its next part at hand.
    const queue = new PQueue({ concurrency: this.workers.threads * 2 });
    const files: Promise<TermFile>[] = [];
    let hasFailed = false;
    try {
      for (const source of sources) {
        for (const parts = this.partsOf(source); parts.length > 0 && !hasFailed;) {
          const some = parts.splice(0, PARTS_AT_ONCE);
          const sorted = readParts(source[0], some);
          for (const docs of some) {
            const file = queue.add(() => this.invertPart(source, sorted, docs));
            file.catch(() => (hasFailed = true));
            files.push(file);
          }
          await queue.onEmpty();
        }
      }
      return await Promise.all(files);
    } finally {
      await queue.onIdle();
    }
  }

  private partsOf([{ sizes }, newDocs]: NumberedTexts): Int32Array[] {
    const parts: Int32Array[] = [];
    const docs = new IntList();
    for (let doc = 0, bytes = 0; doc < newDocs.length; doc++) {
      if (newDocs[doc] < 0 || sizes[doc] === 0) continue;
      docs.push(doc);
      if ((bytes += sizes[doc]) < this.partBytes) continue;
      parts.push(docs.values.slice(0, docs.length));
      docs.length = bytes = 0;
    }
    return docs.length > 0 ? [...parts, docs.values.slice(0, docs.length)] : parts;
  }

  private async invertPart(
    [{ segment, isFarmed }, newDocs]: NumberedTexts,
    { bytes, starts }: SortedTexts,
    docs: Int32Array,
  ): Promise<TermFile> {
    const { languages, languageNames } = segment;
    const start = starts[docs[0]];
    const chunks = await this.workers.linkTerms({
      texts: bytes.slice(start, starts[docs[docs.length - 1] + 1]),
      ends: Uint32Array.from(docs, (doc) => starts[doc + 1] - start),
      isFarmed: Uint8Array.from(docs, (doc) => isFarmed[doc]),
      languages: Uint32Array.from(docs, (doc) => languages[doc]),
      languageNames,
    });
    await this.pacer.pause();
    return { file: await this.draft.scratchFile(chunks), newDocs: docs.map((doc) => newDocs[doc]) };
  }
}

function readParts({ sizes, read }: LinkTexts, parts: Int32Array[]): SortedTexts {
  const wanted = new Uint32Array(sizes.length);
  for (const docs of parts) for (const doc of docs) wanted[doc] = sizes[doc];
  return read(wanted);
}
