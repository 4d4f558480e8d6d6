export const JUDGED_DEPTH = 10;

/** `gains` has the gain of each result in order, which is 0 for a wrong one. */
export function reciprocalRank(gains: readonly number[]): number {
  const at = gains.slice(0, JUDGED_DEPTH).findIndex((gain) => gain > 0);
  return at < 0 ? 0 : 1 / (at + 1);
}

/** With linear gains. `possibleGains` has the gain of every judged page, in any order. */
export function normalisedGain(gains: readonly number[], possibleGains: readonly number[]): number {
  const discounted = (values: readonly number[]): number =>
    values.slice(0, JUDGED_DEPTH).reduce((sum, gain, at) => sum + gain / Math.log2(at + 2), 0);
  return discounted(gains) / (discounted(possibleGains.toSorted((a, b) => b - a)) || 1);
}

export function mean(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0) / (values.length || 1);
}
