import type { OperatorReports, Status, UrlStory } from '../../common/index.js';
import { HttpError } from '../http/HttpError.js';

const STATUS_LIFE_MS = 1000;

/** Keeps the operator's questions, which read much of the data folder, from crowding out searches. */
export class ThrottledReports implements OperatorReports {
  private latest?: { status: Promise<Status>; askedAt: number };
  private isTelling = false;

  constructor(private readonly reports: OperatorReports) {}

  status(): Promise<Status> {
    const now = performance.now();
    if (!this.latest || now - this.latest.askedAt > STATUS_LIFE_MS)
      this.latest = { status: this.reports.status(), askedAt: now };
    return this.latest.status;
  }

  async why(url: string): Promise<UrlStory> {
    if (this.isTelling) throw new HttpError(429, 'busy', 'Another URL is being looked up. Try again when it is done.');
    this.isTelling = true;
    try {
      return await this.reports.why(url);
    } finally {
      this.isTelling = false;
    }
  }
}
