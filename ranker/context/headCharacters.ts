import { isIdeograph, isPlain, type Unit, unitsOf } from '../query/itemMatches.js';
import type { SearchContext } from './SearchContext.js';

const FEW_RESULTS = 10;
/** An ideograph says much about the pages that have it only if they are at most this share of all. */
const RARE_SHARE = 0.05;

/** Suffixes that make a noun of a root and add no meaning. */
const SUFFIX = /[子儿兒头頭们們]/u;

/**
 * The head of a word of two ideographs says what kind of thing it is, so that 鞋 of 鞋子 also finds 运动鞋. It is the
 * last one, unless that is a suffix. A longer word, such as 図書館, is too far from any one of its characters.
 */
function headOf(unit: Unit): string[] {
  const forms = unit.map(({ form }) => form);
  if (forms.length !== 2 || !forms.every(isIdeograph)) return [];
  return [SUFFIX.test(forms[1]) ? forms[0] : forms[1]];
}

/** When few pages have the query's words, their heads may stand in for them, if those are rare. */
export async function headCharactersOf(text: string, context: SearchContext): Promise<ReadonlySet<string> | undefined> {
  if (!/\p{sc=Han}/u.test(text)) return undefined;
  const { index, access } = context;
  const units = context.parse(text).clauses.flat().filter(isPlain).flatMap(unitsOf);
  const ideographs = new Set(units.flatMap(headOf));
  const count = ideographs.size > 0 ? await context.count(text, FEW_RESULTS) : 0;
  if (count === 0 || count >= FEW_RESULTS) return undefined;
  const mostPages = (await index.size(access.seesPrivate)).pages * RARE_SHARE;
  const known = await Promise.all([...ideographs].map((form) => index.wordsNear(form, 0, 1, access)));
  return new Set(known.flat().flatMap(({ form, pages }) => (pages <= mostPages ? [form] : [])));
}
