import { isPlain } from '../query/itemMatches.js';
import { parseQuery, wordsOf } from '../query/parseQuery.js';
import type { SearchContext } from '../context/SearchContext.js';

/** This many words are tried for each completion that is wanted, since the words before may rule some out. */
const CANDIDATES_PER_COMPLETION = 6;
/** A longer text was pasted, not typed. */
const MAX_LENGTH = 120;
const COUNTED_RESULTS = 100;

/** Whole queries that finish the last word of `text`. Each finds at least one page. */
export async function complete(context: SearchContext, text: string, limit: number): Promise<string[]> {
  if (text.length > MAX_LENGTH) return [];
  const item = parseQuery(text).clauses.at(-1)?.at(-1);
  const last = item?.words.at(-1);
  if (!item || last?.end !== text.length || item.field === 'url') return [];
  const head = text.slice(0, last.start);
  const before = wordsOf(head).at(-1);
  const wanted = before ? limit * CANDIDATES_PER_COMPLETION : limit * 2;
  const candidates = await context.index.wordsStartingWith(last.form, wanted, context.access);
  const ranked: { form: string; follows: number; results: number }[] = [];
  for (const { form } of candidates) {
    const results = await context.count(head + form, before ? COUNTED_RESULTS : 1);
    if (results === 0) continue;
    // A word that pages have right after the one before is the likeliest to be meant.
    const forms = before && isPlain(item) ? [before.form, ...wordsOf(form).map((word) => word.form)] : undefined;
    ranked.push({
      form,
      results,
      follows: forms ? await context.countMatches({ kind: 'phrase', forms }, COUNTED_RESULTS) : 0,
    });
  }
  ranked.sort((a, b) => b.follows - a.follows || b.results - a.results);
  return Promise.all(ranked.slice(0, limit).map(async ({ form }) => head + (await context.spellingOf(form))));
}
