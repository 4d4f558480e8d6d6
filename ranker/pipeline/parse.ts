import type { SearchContext } from '../context/SearchContext.js';
import { allOf, itemMatch } from '../query/itemMatches.js';
import { optionName, writesOption } from '../query/options.js';
import { type Item, type ParsedQuery, wordsOf } from '../query/parseQuery.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import { withVariants } from '../variants/withVariants.js';

/** These bound the search for evidence, in options, pages and passages of a page. Without evidence, a hyphen excludes, as it was typed to. */
const MAX_OPTIONS = 16;
const READ_PAGES = 10;
const READ_PASSAGES = 200;

const ANY_WORD = { isPartial: true, withBoilerplate: false };

/**
 * Reads the query. `java -version` looks just like `jaguar -car`, so a hyphen excludes unless the index shows it to
 * be an option: one of the best pages for the rest of the query writes that word with the hyphen too.
 */
export async function parse(text: string, context: SearchContext, mayCorrect: boolean): Promise<ParsedQuery> {
  const parsed = context.parse(text);
  const names = [...new Set(parsed.excluded.flatMap((item) => optionName(item) ?? []))];
  for (const name of names.slice(0, MAX_OPTIONS)) {
    if (await isOption(name, parsed.clauses, context)) context.readAsOption(name);
  }
  return withVariants(text, context, mayCorrect);
}

async function isOption(name: string, others: Item[][], context: SearchContext): Promise<boolean> {
  const option: Item = { text: name, words: wordsOf(name), isPhrase: true };
  if (option.words.length === 0) return false;
  const query = context.plan({ clauses: [...others, [option]], excluded: [] }, ANY_WORD);
  const isRelated = others.length > 0 ? [context.plan({ clauses: others, excluded: [] }, ANY_WORD).match] : [];
  const match = allOf([itemMatch(option), ...isRelated, ...context.filters]);
  const pages = await context.bestPages({ ...query, match, optional: [] }, READ_PAGES, true);
  return pages.some((page) => hasOption(page, name));
}

function hasOption({ page, text }: FetchedPage, name: string): boolean {
  if (writesOption(page.title, name)) return true;
  for (let number = 0; text && number < Math.min(text.length, READ_PASSAGES); number++)
    if (writesOption(text.passage(number).text, name)) return true;
  return false;
}
