import { setTimeout as sleep } from 'node:timers/promises';
import type { OperatorReports, Status } from '../../common/index.js';

/** How long an answer holds. A crawl that is over is asked about less often. */
const [BUSY_LIFE_MS, IDLE_LIFE_MS] = [2000, 10_000];
/** A search waits no longer than this for the status, and then goes by the last one. */
const MAX_WAIT_MS = 200;
/** A refresh finds a few new pages too, which is not worth a note. */
const LEAST_NEW_SHARE = 0.1;

/** Tells the search page whether many of the pages are still to come, as during the first crawl. */
export class CrawlWatch {
  private isFinding = false;
  private expiresAt = 0;
  private asking?: Promise<void>;

  constructor(private readonly reports: OperatorReports) {}

  async isFindingPages(): Promise<boolean> {
    if (!this.asking && performance.now() >= this.expiresAt) {
      this.asking = this.ask().finally(() => (this.asking = undefined));
      await Promise.race([this.asking, sleep(MAX_WAIT_MS, undefined, { ref: false })]);
    }
    return this.isFinding;
  }

  private async ask(): Promise<void> {
    // A search must work without the status.
    this.isFinding = await this.reports.status().then(isFindingPages, () => false);
    this.expiresAt = performance.now() + (this.isFinding ? BUSY_LIFE_MS : IDLE_LIFE_MS);
  }
}

function isFindingPages({ crawl }: Status): boolean {
  if (!crawl?.running) return false;
  const { pages } = crawl.progress;
  const found = pages - (crawl.history.at(0)?.pages ?? 0);
  return found > 0 && found + (crawl.statuses.queued ?? 0) > LEAST_NEW_SHARE * pages;
}
