import type { StoredPage } from '../../state/UrlState.js';
import { type Proposal, WALL_VICTIMS } from '../../state/Proposal.js';

/** What a proposal amounts to, now that the whole site has been seen. */
export interface Case {
  key: string;
  proposal: Proposal;
  /** The page as it was. */
  old: StoredPage;
  /** What its URL now shows, where that is a page. */
  shown?: { look: number; hash: string };
  /** The key of the URL that it would become an alias of. */
  into?: string;
  meetsLogin?: boolean;
}

export interface Judgement {
  accepted: Case[];
  /** A login or error page stands in for them. */
  walled: Case[];
  /** They are too much of the site to drop at once. */
  tooMany: Case[];
}

export function judgeSite(cases: readonly Case[], sitePages: number): Judgement {
  const groups = groupBy(cases, ({ key, shown }) => shown?.look ?? key);
  const walled = new Set(groups.filter((group) => isWall(group, sitePages)).flat());
  const others = cases.filter((found) => !walled.has(found));
  const folds = groupBy(
    others.filter(({ into }) => into !== undefined),
    ({ into }) => into,
  );
  // One page that becomes an alias has moved. Many that lead to the same page are gone.
  const losses = new Set([...folds.filter(({ length }) => length > 1).flat(), ...others.filter(({ shown }) => !shown)]);
  const isHeld = isLargeShare(losses.size, sitePages);
  return {
    accepted: others.filter((found) => !isHeld || !losses.has(found)),
    walled: [...walled],
    tooMany: isHeld ? [...losses] : [],
  };
}

/** A third of a site is large from ten pages on; nearly all of it, from three. */
function isLargeShare(dropped: number, pages: number): boolean {
  return (dropped >= 10 && dropped > pages / 3) || (dropped >= 3 && dropped >= pages * 0.8);
}

function isWall(group: readonly Case[], sitePages: number): boolean {
  if (group.some(({ meetsLogin }) => meetsLogin)) return true;
  const distinct = (value: (found: Case) => unknown): number => new Set(group.map(value)).size;
  const passing = group.filter(({ proposal }) => proposal.kind === 'redirect' && !proposal.isPermanent);
  const isRetired =
    group.every(({ proposal }) => proposal.kind === 'redirect' && proposal.isPermanent) &&
    distinct(({ into }) => into) === 1;
  if (passing.length >= 2 || isRetired) return !isRetired;
  // Pages that differ only in numbers have one look before and after an honest change.
  const victims =
    distinct(({ shown }) => shown?.hash) === 1 ? distinct(({ old }) => old.hash) : distinct(({ old }) => old.look);
  return victims >= WALL_VICTIMS || (victims >= 2 && victims * 2 > sitePages);
}

export function groupBy<Item>(items: readonly Item[], nameOf: (item: Item) => unknown): Item[][] {
  const groups = new Map<unknown, Item[]>();
  for (const item of items) {
    const name = nameOf(item);
    if (!groups.get(name)?.push(item)) groups.set(name, [item]);
  }
  return [...groups.values()];
}
