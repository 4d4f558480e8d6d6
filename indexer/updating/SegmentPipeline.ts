import { type ContentSelectors, hashText, hostOf, type PageRecord } from '../../common/index.js';
import { type PackedPage, packedPage } from '../building/readPage.js';
import type { BuiltSegment } from '../building/tasks.js';
import type { Workers } from '../building/Workers.js';
import type { IndexDraft } from './IndexDraft.js';

export interface PipelineListener {
  /** The pages, and all that were added before them, are now in the draft. */
  onWritten(pages: PackedPage[]): Promise<void>;
  onProblem(problem: string): void;
}

interface Batch {
  pages: PackedPage[];
  built: Promise<BuiltSegment>;
}

/** Hands batches of pages to the workers and adds their segments to the draft in order, with few in flight. */
export class SegmentPipeline {
  private readonly inFlight: Batch[] = [];
  private pages: PackedPage[] = [];
  private bytes = 0;

  constructor(
    private readonly draft: IndexDraft,
    private readonly workers: Workers,
    private readonly selectors: ContentSelectors,
    private readonly batchBytes: number,
    private readonly listener: PipelineListener,
  ) {}

  async add(record: PageRecord): Promise<void> {
    const page = packedPage(record, this.selectors);
    this.pages.push(page);
    this.bytes += page.bytes.length;
    if (this.bytes < this.batchBytes) return;
    this.endBatch();
    while (this.inFlight.length > this.workers.threads) await this.writeOldest();
  }

  async drain(): Promise<void> {
    if (this.pages.length > 0) this.endBatch();
    while (this.inFlight.length > 0) await this.writeOldest();
  }

  private endBatch(): void {
    this.inFlight.push(this.start(this.pages));
    this.pages = [];
    this.bytes = 0;
  }

  private start(pages: PackedPage[]): Batch {
    const hosts = new Set(pages.map(({ header }) => hostOf(header.url)));
    const templates = new Map([...hosts].map((host) => [host, new Set(this.draft.templates.get(host)?.lines)]));
    const built = this.workers.segment({ pages, selectors: this.selectors, templates });
    // A failure surfaces when the batch's turn comes, or not at all if the run has ended before.
    built.catch(() => undefined);
    return { pages, built };
  }

  private async writeOldest(): Promise<void> {
    const { pages, built } = this.inFlight.shift() as Batch;
    const { consumed, chunks, problems } = await built;
    if (consumed < pages.length) this.inFlight.unshift(this.start(pages.slice(consumed)));
    const written = pages.slice(0, consumed);
    for (const { key } of written) this.draft.delete(hashText(key));
    if (chunks.length > 0) await this.draft.addSegment(chunks);
    for (const problem of problems) this.listener.onProblem(problem);
    await this.listener.onWritten(written);
  }
}
