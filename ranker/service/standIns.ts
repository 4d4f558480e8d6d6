import { isIdeograph, isPlain, unitsOf } from '../query/itemMatches.js';
import { parseQuery } from '../query/parseQuery.js';
import type { Inquiry } from './Inquiry.js';

const FEW_RESULTS = 10;
/** An ideograph says much about the pages that have it only if they are at most this share of all. */
const RARE_SHARE = 0.05;

/** Where the words in a run of ideographs end is unknown. When few pages have the run, its rare ideographs count as words. */
export async function standInsFor(text: string, inquiry: Inquiry): Promise<ReadonlySet<string> | undefined> {
  if (!/\p{sc=Han}/u.test(text)) return undefined;
  const { index, access } = inquiry;
  const units = parseQuery(text).clauses.flat().filter(isPlain).flatMap(unitsOf);
  const forms = units.flatMap((unit) => (unit.length > 1 ? unit.map(({ form }) => form) : []));
  const ideographs = new Set(forms.filter(isIdeograph));
  const count = ideographs.size > 0 ? await inquiry.count(text, FEW_RESULTS) : 0;
  if (count === 0 || count >= FEW_RESULTS) return undefined;
  const mostPages = (await index.size(access.seesPrivate)).pages * RARE_SHARE;
  const known = await Promise.all([...ideographs].map((form) => index.wordsNear(form, 0, 1, access)));
  return new Set(known.flat().flatMap(({ form, pages }) => (pages <= mostPages ? [form] : [])));
}
