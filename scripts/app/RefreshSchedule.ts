/** The clocks of a cluster's machines may differ by this much. */
const CLOCK_SLACK_MS = 60_000;
const RETRY_MS = 5 * 60_000;

/** What a crawl has stored about its age. Times are milliseconds since 1970. */
export interface StoredTimes {
  refreshedAt?: number;
  status: { updatedAt: number };
}

/** Says when the next refresh is due. It counts from the last one, whichever process ran that. */
export class RefreshSchedule {
  private storedAt?: number;
  private isFromLastRun = false;
  private lastRound?: { endedAt: number; waitMs: number };

  constructor(private readonly everyMs: number) {}

  /** Release 0.1 stored only when it last ran. The next run stores newer times, so that one holds until a refresh. */
  read(stored: StoredTimes | undefined): void {
    if (!stored || this.isFromLastRun) return;
    this.isFromLastRun = stored.refreshedAt === undefined && this.storedAt === undefined;
    this.storedAt = stored.refreshedAt ?? this.storedAt ?? stored.status.updatedAt;
  }

  /** A refresh that was cut short by a limit stores no time, and is not repeated at once. */
  roundEnded(endedAt: number): void {
    this.isFromLastRun = false;
    this.lastRound = { endedAt, waitMs: this.everyMs };
  }

  /** After a full disk, say, the next try need not wait for a whole interval. */
  roundFailed(endedAt: number): void {
    this.lastRound = { endedAt, waitMs: Math.min(this.everyMs, RETRY_MS) };
  }

  /** A time in the future was written by a wrong clock, and says nothing of how old the pages are. */
  dueAt(now: number): number {
    const after = (time: number | undefined, waitMs: number): number =>
      time === undefined || time > now + CLOCK_SLACK_MS ? -Infinity : Math.min(time, now) + waitMs;
    const { storedAt, lastRound, everyMs } = this;
    if (storedAt === undefined && !lastRound) return now + everyMs;
    return Math.max(now, after(storedAt, everyMs), after(lastRound?.endedAt, lastRound?.waitMs ?? 0));
  }
}
