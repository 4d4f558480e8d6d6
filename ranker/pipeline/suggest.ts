import type { SearchContext } from '../context/SearchContext.js';
import { isPlain } from '../query/itemMatches.js';
import { type ParsedQuery, withoutHyphens, withoutQuotes } from '../query/parseQuery.js';
import { isSentence } from '../query/queryLength.js';
import { FEW_MATCHES, Speller } from '../suggestions/Speller.js';
import type { Retrieved } from './retrieve.js';
import type { Search } from './Search.js';

/** A query that may have been meant, where the results are for the one that was asked. */
export async function suggest(
  asked: ParsedQuery,
  { matches, correction, unquoted }: Retrieved,
  { request, context }: Search,
): Promise<string | undefined> {
  const { query: text, correct } = request;
  if (!correct || correction !== undefined || unquoted) return undefined;
  const speller = new Speller(context);
  if (matches === 0) return (await otherReading(text, asked, context)) ?? speller.replaceUnknownWords(text, false);
  if (isSentence(asked)) return speller.replaceUnknownWords(text, false);
  const forRareWord = matches <= FEW_MATCHES ? await speller.replaceRareWord(text, FEW_MATCHES) : undefined;
  return forRareWord ?? speller.replaceUnwrittenWord(text, matches);
}

/** Phrases and exclusions are never changed unasked, so another reading of them is only offered. */
async function otherReading(text: string, asked: ParsedQuery, context: SearchContext): Promise<string | undefined> {
  if (asked.clauses.flat().some(({ isPhrase }) => isPhrase)) {
    const respelled = await new Speller(context).replaceUnknownWords(text, true);
    if (respelled !== undefined && (await context.count(respelled, 1)) > 0) return respelled;
    const unquoted = withoutQuotes(text);
    const loosest = context.plan(context.parse(unquoted), { isPartial: true, withBoilerplate: true });
    if ((await context.countQuery(loosest, 1)) > 0) return unquoted;
  }
  const words = asked.excluded.filter(isPlain);
  if (words.length === 0) return undefined;
  const literal = withoutHyphens(text, words);
  return (await context.count(literal, 1)) > 0 ? literal : undefined;
}
