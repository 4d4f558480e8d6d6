import { allOf, anyOf, isPlain } from '../query/itemMatches.js';
import type { Item, ParsedQuery } from '../query/parseQuery.js';
import { keyOfUrl } from '../query/Pins.js';
import type { IndexQuery, Match } from '../retrieval/SearchIndex.js';
import type { Hit, Search } from './Search.js';

/**
 * One word of a short query is often the searcher's and not the page's. This gives the query widened to the few pages
 * that lack a word and still score above the best of those that have all, or undefined if there are none.
 */
export async function withStrongPartials(
  parsed: ParsedQuery,
  query: IndexQuery,
  full: Hit[],
  { context, weights }: Search,
): Promise<IndexQuery | undefined> {
  const { most, rivals, margin } = weights.partialMatches;
  const wanted = parsed.clauses.filter((clause) => !clause.every(({ filter }) => filter));
  if (wanted.length < 2 || !wanted.every(mayBeLacked) || full.length === 0 || context.isSpent) return undefined;
  const { match: restrictions, optional } = context.plan(parsed, { isPartial: true, withBoilerplate: false });
  if (optional.length < 2 || optional.length > wanted.length) return undefined;

  const allButOne = optional.map((lacked) =>
    allOf(optional.filter((part) => part !== lacked).map(({ match }) => match)),
  );
  const match = allOf([anyOf(allButOne), { kind: 'not', of: query.match, isComplement: true }, restrictions]);
  // One word of two says little, so such a page must beat every full match.
  const rival = full[Math.min(optional.length > 2 ? rivals : 1, full.length) - 1];
  const leastScore = (rival.score / (rival.boost ?? 1)) * margin;
  const { candidates } = await context.retrieve({ ...query, match }, most, 0, { leastScore });
  const strong = candidates.filter(({ score }) => score > leastScore);
  if (strong.length === 0) return undefined;

  const pages = await context.fetch(strong, query, {});
  const named = pages.flatMap((fetched): Match[] => {
    const key = fetched && keyOfUrl(fetched.page.url);
    return key === undefined ? [] : [{ kind: 'page', key }];
  });
  return { ...query, match: anyOf([query.match, ...named]), optional };
}

/** Whoever types an operator or a phrase means the query as it stands. */
function mayBeLacked(clause: Item[]): boolean {
  const [item] = clause;
  return clause.length === 1 && isPlain(item) && !item.isPrefix && !item.isRequired && item.hyphenAt === undefined;
}
