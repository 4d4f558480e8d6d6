import { compareText, type CrawlProgress, type CrawlStatus, DamagedDataError } from '../../common/index.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import { MAX_HOSTS, REFRESHED_AT_KEY } from '../state/PublishedStatus.js';

const MAX_HISTORY = 240;

/** Tells other processes how a crawl stands. */
export class StatusPublisher {
  private history: CrawlStatus['history'] = [];
  private historyStepMs = 0;

  constructor(private readonly store: CrawlStore) {}

  /** For a command that changes the store without crawling: keeps the figures of the last run. */
  async update(emptyProgress: CrawlProgress): Promise<void> {
    await this.adoptLastRefresh();
    const last = await this.lastStatus();
    const { pages, queued, hosts } = emptyProgress;
    this.history = last?.history ?? [];
    await this.publish({ ...(last?.progress ?? emptyProgress), pages, queued, hosts }, false);
  }

  /** Format 1 did not note its refreshes, so there the last run counts as one. 0 stands for none yet. */
  async adoptLastRefresh(): Promise<void> {
    const { database } = this.store;
    if (database.get(REFRESHED_AT_KEY) !== undefined) return;
    database.put(REFRESHED_AT_KEY, (await this.lastStatus())?.updatedAt ?? 0);
    await this.store.commit();
  }

  publish(progress: CrawlProgress, running: boolean): Promise<void> {
    const { tallies, plan } = this.store;
    const updatedAt = Date.now();
    this.addToHistory({ at: updatedAt, pages: progress.pages }, !running);
    const hosts = [...tallies.byHost]
      .filter(([, { statuses }]) => Object.keys(statuses).length > 0)
      .sort(([hostA, a], [hostB, b]) => b.pages - a.pages || compareText(hostA, hostB))
      .slice(0, MAX_HOSTS)
      .map(([host, { pages, queued, statuses }]) => ({ host, pages, queued, statuses }));
    const { statuses, failures } = tallies.total;
    const status = { running, updatedAt, progress, statuses, failures, hosts, history: this.history };
    const refreshedAt = this.store.database.get<number>(REFRESHED_AT_KEY) || undefined;
    return this.store.stateStore.writeStatus({ status, plan, refreshedAt });
  }

  private async lastStatus(): Promise<CrawlStatus | undefined> {
    try {
      return (await this.store.backend.readStatus())?.status;
    } catch (error) {
      if (error instanceof DamagedDataError) return undefined;
      throw error;
    }
  }

  private addToHistory(point: CrawlStatus['history'][number], isLast: boolean): void {
    if (!isLast && point.at - (this.history.at(-1)?.at ?? 0) < this.historyStepMs) return;
    if (this.history.length >= MAX_HISTORY) {
      this.history = this.history.filter((_, index) => index % 2 === 0);
      this.historyStepMs = this.history[1].at - this.history[0].at;
    }
    this.history.push(point);
  }
}
