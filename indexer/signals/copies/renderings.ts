import type { Kinship } from './Kinship.js';
import { Trait } from './PageTraits.js';
import type { KeyRun, SparseKeys } from './SparseKeys.js';

/** Another rendering has other menus and marks, and an old revision has been edited since. */
const LEAST_LIKENESS = { withTitle: 0.2, alone: 0.5 };
/** A name that more pages have is too common to tell whose rendering a page is. */
const MOST_NAMESAKES = 64;

/** Joins each page to the one that it is a rendering of, calls canonical, or continues as a listing. */
export function joinRenderings(kinship: Kinship, namesakes: Iterable<KeyRun>): void {
  const { traits } = kinship;
  const joinIf = (keys: SparseKeys, holds: (page: number, other: number) => boolean): void =>
    keys.forEach((page, key) => {
      const other = traits.find(key);
      if (other >= 0 && kinship.areInSameView(page, other) && holds(page, other)) kinship.join(page, other);
    });
  // Some sites call their home page the canonical one of every page.
  joinIf(traits.canonicals, (page, other) => areAlike(kinship, page, other));
  joinIf(traits.originals, (page, other) => traits.has(page, Trait.sureRendering) || areAlike(kinship, page, other));
  joinIf(traits.firstPages, (_, other) => traits.has(other, Trait.listing));
  for (const [, run] of namesakes) joinNamesakes(kinship, run);
}

/** For renderings whose address is no mere addition to their page's, as `/raw/a.txt` is to `/view/a.txt`. */
function joinNamesakes(kinship: Kinship, run: Uint32Array): void {
  const { traits } = kinship;
  const isRendering = (page: number): boolean => traits.has(page, Trait.rendering | Trait.otherType);
  const originals = run.filter((page) => !isRendering(page));
  if (originals.length > MOST_NAMESAKES) return;
  for (const page of run.filter(isRendering)) {
    if (traits.has(page, Trait.hasOriginal)) continue;
    const visible = originals.filter((other) => kinship.areInSameView(page, other));
    const isNamed = traits.has(page, Trait.sureRendering) && traits.has(page, Trait.namedByQuery);
    const alike = isNamed && visible.length === 1 ? visible : visible.filter((other) => areAlike(kinship, page, other));
    const original = alike.toSorted((a, b) => kinship.likeness(page, b) - kinship.likeness(page, a)).at(0);
    if (original !== undefined) kinship.join(page, original);
  }
}

function areAlike(kinship: Kinship, first: number, second: number): boolean {
  const { titles } = kinship.traits;
  const sharesTitle = titles[first] !== 0 && titles[first] === titles[second];
  return kinship.likeness(first, second) >= LEAST_LIKENESS[sharesTitle ? 'withTitle' : 'alone'];
}
