import { setTimeout as sleep } from 'node:timers/promises';
import type { CrawlStore } from './CrawlStore.js';

const BATCH_VISITS = 48;
const BATCH_WAIT_MS = 50;
/** With this many visits uncommitted no more begin, which bounds what a crash makes the next run fetch again. */
const MAX_UNCOMMITTED_VISITS = 96;

/** Commits finished visits in small batches, one batch at a time. */
export class Committer {
  private waiting = 0;
  private writing = 0;
  private running = false;
  private hurry?: AbortController;

  constructor(
    private readonly store: CrawlStore,
    private readonly onCommitted: () => void,
    private readonly onError: (error: unknown) => void,
  ) {}

  get hasRoom(): boolean {
    return this.waiting + this.writing < MAX_UNCOMMITTED_VISITS;
  }

  /** `isUrgent`: nothing else is under way, so the crawl is waiting for the links that this visit found. */
  visitFinished(isUrgent: boolean): void {
    this.waiting++;
    if (!this.running) this.run().catch(this.onError);
    if (isUrgent || this.waiting >= BATCH_VISITS) this.hurry?.abort();
  }

  private async run(): Promise<void> {
    this.running = true;
    this.hurry = new AbortController();
    while (this.waiting > 0) {
      await sleep(BATCH_WAIT_MS, undefined, { signal: this.hurry.signal }).catch(() => undefined);
      this.hurry = new AbortController();
      this.writing = this.waiting;
      this.waiting = 0;
      await this.store.commitInStream();
      this.writing = 0;
      this.onCommitted();
      if (this.waiting === 0) await this.store.commit();
    }
    this.running = false;
  }
}
