import { type ContentSelectors, hashText, hostOf, type PageRecord } from '../../../common/index.js';
import { bytesToIndex } from '../building/readPage.js';
import type { BuiltSegments, SegmentTask } from '../building/tasks.js';
import type { Workers } from '../building/Workers.js';
import { ByteWriter, bytesOf } from '../../support/bytes.js';
import type { IndexDraft } from './IndexDraft.js';

/** What any page costs beside its bytes, in as many of those. */
export const PAGE_OVERHEAD = 2500;

export interface PipelineListener {
  /** So many more pages, and all that were added before them, are now in the draft. */
  onWritten(pages: number, lastSequence: number): Promise<void>;
  onProblem(problem: string): void;
}

interface Batch {
  pages: number;
  lastSequence: number;
  /** The key hashes of those that the draft holds an older version of. */
  replaced: number[];
  built: Promise<BuiltSegments>;
}

/** Hands batches of pages to the workers and adds their segments to the draft in order, with few in flight. */
export class SegmentPipeline {
  private readonly inFlight: Batch[] = [];
  private pages: SegmentTask['pages'] = [];
  private replaced: number[] = [];
  private bytes?: ByteWriter;

  constructor(
    private readonly draft: IndexDraft,
    private readonly workers: Workers,
    private readonly selectors: ContentSelectors,
    private readonly batchBytes: number,
    private readonly listener: PipelineListener,
  ) {}

  async add(record: PageRecord, isReplacement: boolean): Promise<void> {
    const { key, sequence, header } = record;
    const bytes = (this.bytes ??= new ByteWriter(this.batchBytes + (this.batchBytes >> 3)));
    bytes.bytes(bytesOf(bytesToIndex(record, this.selectors)));
    this.pages.push({ key, sequence, header, end: bytes.length });
    if (isReplacement) this.replaced.push(hashText(key));
    if (bytes.length + this.pages.length * PAGE_OVERHEAD < this.batchBytes) return;
    this.endBatch(bytes);
    // Those beyond one for each thread keep them busy while the disk syncs.
    while (this.inFlight.length > this.workers.threads + 1) await this.writeOldest();
  }

  async drain(): Promise<void> {
    if (this.bytes) this.endBatch(this.bytes);
    while (this.inFlight.length > 0) await this.writeOldest();
  }

  private endBatch({ buffer, length }: ByteWriter): void {
    const { pages, replaced, selectors } = this;
    const hosts = new Set(pages.map(({ header }) => hostOf(header.url)));
    const templates = new Map([...hosts].map((host) => [host, new Set(this.draft.templates.get(host)?.lines)]));
    const built = this.workers.segments({ pages, bytes: buffer.subarray(0, length), selectors, templates });
    // A failure surfaces when the batch's turn comes, or not at all if the run has ended before.
    built.catch(() => undefined);
    this.inFlight.push({ pages: pages.length, lastSequence: pages[pages.length - 1].sequence, replaced, built });
    this.pages = [];
    this.replaced = [];
    this.bytes = undefined;
  }

  private async writeOldest(): Promise<void> {
    const { pages, lastSequence, replaced, built } = this.inFlight.shift() as Batch;
    const { segments, problems } = await built;
    this.draft.delete(replaced);
    for (const chunks of segments.splice(0)) await this.draft.addSegment(chunks);
    for (const problem of problems) this.listener.onProblem(problem);
    await this.listener.onWritten(pages, lastSequence);
  }
}
