const LEAST_PAUSE_MS = 5000;
const MOST_PAUSE_MS = 600_000;
/** Ranking takes about one part in this many of an indexer's time. */
const SPACING = 10;

/** When an indexer that follows the queues may run the ranking job again. */
export class RankingSchedule {
  dueAt = 0;
  private lastDuration = 0;

  /** The shorter of the last two rounds counts, since one may have been held up by an outage or a frozen process. */
  record(startedAt: number, endedAt: number): void {
    const duration = endedAt - startedAt;
    const pause = Math.min(duration, this.lastDuration) * SPACING;
    this.dueAt = endedAt + Math.min(Math.max(pause, LEAST_PAUSE_MS), MOST_PAUSE_MS);
    this.lastDuration = duration;
  }
}
