import type { UrlStatus } from '../../common/index.js';

export interface Tally {
  pages: number;
  queued: number;
  /** The stored pages among those queued. */
  revisits: number;
  sitemaps: number;
  /** URLs by what last happened to them. */
  statuses: Partial<Record<UrlStatus, number>>;
}

export interface TotalTally extends Tally {
  /** Failed URLs by the kind of their failure. */
  failures: Record<string, number>;
}

/** A total as one flat list, such as `pages` and `statuses.stored`, or the change of one. */
export type Counts = Partial<Record<string, number>>;

export function countsOf({ statuses, failures, ...plain }: TotalTally): Counts {
  const counts: Counts = { ...plain };
  for (const [group, named] of Object.entries({ statuses, failures }))
    for (const [name, count] of Object.entries(named)) counts[`${group}.${name}`] = count;
  return counts;
}

export function totalOf(counts: Counts): TotalTally {
  const { pages = 0, queued = 0, revisits = 0, sitemaps = 0 } = counts;
  const group = (prefix: string): Record<string, number> =>
    Object.fromEntries(
      Object.entries(counts).flatMap(([name, count]) =>
        count && name.startsWith(prefix) ? [[name.slice(prefix.length), count]] : [],
      ),
    );
  return { pages, queued, revisits, sitemaps, statuses: group('statuses.'), failures: group('failures.') };
}

export function sum(first: Counts, second: Counts, sign: 1 | -1): Counts {
  const counts = { ...first };
  for (const [name, count = 0] of Object.entries(second)) bump(counts, name, count * sign);
  return counts;
}

export function bump(counts: Partial<Record<string, number>>, name: string, step: number): void {
  counts[name] = (counts[name] ?? 0) + step;
  if (counts[name] === 0) delete counts[name];
}
