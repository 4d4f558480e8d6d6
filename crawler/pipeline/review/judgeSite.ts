import type { Proposal, Replacement } from '../../state/Proposal.js';
import type { StoredPage } from '../../state/UrlState.js';
import { SOFT_ERROR_PAGES } from '../judge/ContentComparer.js';

/** What a proposal amounts to, now that the whole site has been seen. */
export interface Case {
  key: string;
  proposal: Proposal;
  /** The page as it was. */
  old: StoredPage;
  /** What its URL now shows, where that is a page. */
  shown?: { hash: string; replacement?: Replacement };
  /** The key of the URL that it would become an alias of. */
  into?: string;
  /** Its content is at another URL now. */
  hasMoved?: boolean;
  /** What it meets is known to be no page, whatever the other pages meet. */
  isSoftError?: boolean;
  /** What it meets is, or may be, a sign-in page. */
  asksForLogin?: boolean;
}

export interface Judgement {
  accepted: Case[];
  /** A login or error page stands in for them. */
  softErrors: Case[];
  /** They are too much of the site to drop at once. */
  tooMany: Case[];
}

export function judgeSite(cases: readonly Case[], sitePages: number): Judgement {
  const groups = [
    ...groupBy(cases, ({ key, shown }) => shown?.hash ?? key),
    ...[0, 1].flatMap((at) => groupBy(cases, ({ key, shown }) => shown?.replacement?.softErrorHashes[at] ?? key)),
  ];
  const softErrors = new Set(groups.filter((group) => meetsSoftError(group, sitePages)).flat());
  const others = cases.filter((found) => !softErrors.has(found));
  const merges = groupBy(
    others.filter(({ into }) => into !== undefined),
    ({ into }) => into,
  );
  // One page that becomes an alias has moved. Many that lead to the same page are gone.
  const losses = new Set([
    ...merges.filter(({ length }) => length > 1).flat(),
    ...others.filter(({ shown, hasMoved }) => !shown && !hasMoved),
  ]);
  const isHeld = isLargeShare(losses.size, sitePages);
  return {
    accepted: others.filter((found) => !isHeld || !losses.has(found)),
    softErrors: [...softErrors],
    tooMany: isHeld ? [...losses] : [],
  };
}

/** A third of a site is large from ten pages on; nearly all of it, from three. */
export function isLargeShare(dropped: number, pages: number): boolean {
  return (dropped >= 10 && dropped > pages / 3) || (dropped >= 3 && dropped >= pages * 0.8);
}

function meetsSoftError(group: readonly Case[], sitePages: number): boolean {
  if (group.some(({ isSoftError }) => isSoftError)) return true;
  const distinct = (cases: readonly Case[], value: (found: Case) => unknown): number => new Set(cases.map(value)).size;
  const isRetired =
    group.every(({ proposal }) => proposal.kind === 'redirect' && proposal.isPermanent) &&
    distinct(group, ({ into }) => into) === 1;
  if (isRetired) return false;
  // An error page may have a page's few words by chance. Pages that were all reworded alike keep theirs.
  const emptied =
    distinct(group, ({ shown }) => shown?.hash) === 1
      ? group
      : group.filter(({ shown }) => !shown?.replacement?.keepsOwnWords);
  if (emptied.length * 2 <= group.length) return false;
  const passing = emptied.filter(({ proposal }) => proposal.kind === 'redirect' && !proposal.isPermanent);
  const pages = distinct(emptied, ({ old }) => old.hash);
  return passing.length >= 2 || pages >= SOFT_ERROR_PAGES || (pages >= 2 && pages * 2 > sitePages);
}

export function groupBy<Item>(items: readonly Item[], nameOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return [...groups.values()];
}
