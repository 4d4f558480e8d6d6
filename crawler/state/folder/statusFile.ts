import { type DataFolder, SnapshotFile } from '../../../common/index.js';
import { type CrawlPlan, EMPTY_PLAN } from '../CrawlPlan.js';
import type { PublishedStatus } from '../PublishedStatus.js';

/** A crawler that has been silent for this long was killed. */
const SILENCE_MS = 15_000;
/** Each seed that redirects changes the plan, which is large if the seeds are many. */
const PLAN_INTERVAL_MS = 30_000;
const SMALL_PLAN_SEEDS = 1000;
const REMEDY = 'Run crawl, which writes it anew.';

/** Version 1 has the plan in it. */
type StoredStatus = Omit<PublishedStatus, 'plan'> & { plan?: CrawlPlan };

/** A crawl's status, which is written every second, and its plan, which is written when it changes. */
export class StatusFiles {
  private readonly status: SnapshotFile<StoredStatus>;
  private readonly plan: SnapshotFile<CrawlPlan>;
  private written?: { plan: CrawlPlan; at: number };

  constructor({ fileSystem, crawl }: DataFolder) {
    this.status = new SnapshotFile(fileSystem, crawl, { name: 'status', version: 2, oldestVersion: 1, remedy: REMEDY });
    this.plan = new SnapshotFile(fileSystem, crawl, { name: 'plan', version: 1, remedy: REMEDY });
  }

  read(): PublishedStatus | undefined {
    const stored = this.status.read();
    if (!stored) return undefined;
    // A time in the future was written by a clock that was wrong.
    if (Math.abs(Date.now() - stored.status.updatedAt) > SILENCE_MS) stored.status.running = false;
    return { ...stored, plan: stored.plan ?? this.plan.read() ?? EMPTY_PLAN };
  }

  async write({ plan, ...rest }: PublishedStatus): Promise<void> {
    if (this.isPlanDue(plan, rest.status.running)) {
      await this.plan.publish(plan);
      this.written = { plan, at: performance.now() };
    }
    await this.status.publish(rest);
  }

  private isPlanDue(plan: CrawlPlan, isRunning: boolean): boolean {
    const { written } = this;
    if (!written || written.plan === plan) return !written;
    const canWait = isRunning && plan.seeds.length > SMALL_PLAN_SEEDS && plan.removals === written.plan.removals;
    return !canWait || performance.now() - written.at >= PLAN_INTERVAL_MS;
  }
}

/** Works during a crawl. Undefined before the first. */
export const readCrawlStatus = (data: DataFolder): PublishedStatus | undefined => new StatusFiles(data).read();
