/** What revisits have shown of a page. */
export interface History {
  depth: number;
  changes: number;
  watchedMs: number;
}

/** Of the rates, over their squared mean. Until a host shows otherwise, a few of its pages have most of the changes. */
const ASSUMED_VARIANCE = 10;
/** Even where all pages seem alike, a page's own changes count a little. */
const LEAST_VARIANCE = 0.1;

/** Until there is evidence, shallow pages are taken to change most. */
const assumedChangesAt = (depth: number): number => 1 + 4 / (depth + 1) ** 2;

/**
 * Gives a page's expected changes in a millisecond, by empirical Bayes. Changes are a Poisson process, whose rate has a
 * gamma prior that is fitted to the host's pages: as if each had been watched for a while longer, and had then changed
 * at the mean rate of its depth. The more the host's pages differ, the shorter that while is.
 */
export function fitChangeRates(pages: readonly History[]): (page: History) => number {
  const host = { changes: 1, watchedMs: 1, pairs: 0, squaredMs: 0 };
  const byDepth = new Map<number, History>();
  for (const { depth, changes, watchedMs } of pages) {
    host.changes += changes;
    host.watchedMs += watchedMs;
    host.pairs += changes * Math.max(0, changes - 1);
    host.squaredMs += watchedMs ** 2;
    const level = byDepth.get(depth) ?? { depth, changes: 0, watchedMs: 0 };
    level.changes += changes;
    level.watchedMs += watchedMs;
    byDepth.set(depth, level);
  }
  const mean = host.changes / host.watchedMs;
  // The method of moments: pairs of changes to one page come at the square of its rate.
  const pairsIfAlike = host.squaredMs * mean ** 2;
  const variance = Math.max((host.pairs - pairsIfAlike + ASSUMED_VARIANCE) / (pairsIfAlike + 1), LEAST_VARIANCE);
  const priorMs = 1 / (mean * variance);
  return ({ depth, changes, watchedMs }) => {
    const level = byDepth.get(depth);
    const priorRate = ((level?.changes ?? 0) + assumedChangesAt(depth)) / ((level?.watchedMs ?? 0) + 1 / mean);
    return (changes + priorRate * priorMs) / (watchedMs + priorMs);
  };
}
