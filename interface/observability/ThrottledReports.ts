import type { OperatorReports, Status, UrlStory } from '../../common/index.js';
import { SearchQueue } from '../http/SearchQueue.js';

const STATUS_LIFE_MS = 1000;
const MAX_WAITING = 64;
const MAX_WAIT_MS = 60_000;

/** Keeps the operator's questions, which read much of the data folder, from crowding out searches. */
export class ThrottledReports implements OperatorReports {
  private latest?: { status: Promise<Status>; askedAt: number };
  private readonly lookups = new SearchQueue(MAX_WAITING, MAX_WAIT_MS, 1);

  constructor(private readonly reports: OperatorReports) {}

  status(): Promise<Status> {
    const now = performance.now();
    if (!this.latest || now - this.latest.askedAt > STATUS_LIFE_MS)
      this.latest = { status: this.reports.status(), askedAt: now };
    return this.latest.status;
  }

  why(url: string): Promise<UrlStory> {
    return this.lookups.run(() => this.reports.why(url));
  }
}
