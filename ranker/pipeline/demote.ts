import {
  continuationOf,
  filterTerms,
  isArchiveAddress,
  type KeywordField,
  LISTING_WORD,
  type PageRole,
  SCHEMA,
  targetOf,
  TITLE_DIVIDER,
  urlWords,
  versionOf,
} from '../../common/index.js';
import { Currency } from '../../indexer/index.js';
import { wordsOf } from '../query/parseQuery.js';
import { isStopWord } from '../query/stopWords.js';
import type { IndexedPage, IndexQuery, Match } from '../retrieval/SearchIndex.js';
import { adjust, ADJUSTED_HITS, bestFirst } from './adjust.js';
import { coverageOf } from './coverage.js';
import { type Intent, subjectWords } from './intent.js';
import type { Hit, Search } from './Search.js';

type Demotion = [reason: string, factor: number];

/** What is left of the score of a page that seems to be no answer itself. */
const BY_ROLE: Record<PageRole, Demotion> = {
  listing: ['listing', 0.4],
  contents: ['list of links', 0.8],
  rendering: ['old revision or special view', 0.5],
  missing: ['page not found', 0.5],
};
const OLDER_VERSION: Demotion = ['not the current version', 0.7];
const OTHER_VERSION: Demotion = ['not the version asked for', 0.7];
const JUST_UNDER = 0.95;

const ASKS_FOR_LIST = /^(?:lists?|index|contents|overview|posts|articles|pages?|all)$/;
const ASKS_FOR_VIEW = /^(?:history|revisions?|diffs?|commits?|patch|changeset|printable|(?=.*\d)[\da-f]{7,40})$/;

/** Lowers listings, special views and old versions among the best hits, unless the query asks for just them. */
export async function demote(hits: Hit[], query: IndexQuery, intent: Intent, search: Search): Promise<Hit[]> {
  const { request, context, rules } = search;
  const best = hits.slice(0, request.sort === 'date' ? 0 : ADJUSTED_HITS);
  const mayFall = ({ role, currency }: Hit): boolean =>
    role !== undefined || currency === Currency.superseded || (currency === Currency.current && !!intent.version);
  const suspects = best.filter(mayFall);
  if (suspects.length === 0) return hits;
  const pages = await context.fetch(suspects, query, {});
  const isNamed = nameTest(intent);
  const isInNamedFolder = [...context.filters, ...intent.parsed.clauses.flat().map(({ filter }) => filter)].some(
    namesVersion,
  );

  const adjusted = best.map((hit) => {
    const page = pages[suspects.indexOf(hit)]?.page;
    if (!page || rules.isExempt(page.url)) return hit;
    const demotions = [
      hit.role && !isNamed(page, hit.role) ? byRole(hit, hit.role, best) : undefined,
      hit.currency === Currency.unversioned || isInNamedFolder ? undefined : byVersion(hit, page, intent),
    ];
    return demotions.reduce((each, found) => (found ? adjust(each, found[0], each.score * found[1]) : each), hit);
  });
  return [...bestFirst(adjusted), ...hits.slice(best.length)];
}

function namesVersion(filter?: Match): boolean {
  return filter?.kind === 'site' && versionOf(`http://${filter.host}${filter.path}/`) !== undefined;
}

/** A short entry may outscore the long page that it stands for, so a listing also stays under its site's best other page. */
function byRole({ host, score }: Hit, role: PageRole, best: Hit[]): Demotion {
  const [reason, factor] = BY_ROLE[role];
  const listed = role === 'listing' ? best.find((hit) => hit.host === host && !hit.role && hit.score > 0) : undefined;
  return [reason, listed ? Math.min(factor, (JUST_UNDER * listed.score) / score) : factor];
}

function byVersion({ currency }: Hit, { fields }: IndexedPage, { version }: Intent): Demotion | undefined {
  if (version === undefined) return currency === Currency.superseded ? OLDER_VERSION : undefined;
  const filters = filterTerms(SCHEMA.keyword('version') as KeywordField, fields.keywords.version?.[0] ?? '');
  return filters.includes(version) ? undefined : OTHER_VERSION;
}

/** Gives a function that tells whether the query is for a page by its name, and not for something that it mentions. */
function nameTest({ parsed, newest }: Intent): (page: IndexedPage, role: PageRole) => boolean {
  const isSubject = (form: string): boolean => !LISTING_WORD.test(form) && !ASKS_FOR_LIST.test(form);
  const asked = subjectWords(parsed);
  const words = asked.some(isSubject) ? asked.filter(isSubject) : asked;
  const covered = coverageOf(words);
  return ({ url, title, language }, role) => {
    if (role === 'missing') return false;
    if (role === 'rendering') return asked.some((word) => ASKS_FOR_VIEW.test(word));
    if (newest || covered(`${title}\n${urlWords(targetOf(url))}`, language) < words.length) return false;
    if (role === 'contents') return true;
    const next = continuationOf(url)?.number ?? 1;
    if (next > 1) return asked.includes(String(next));
    if (!isArchiveAddress(url) || words.length < asked.length) return true;
    const name = wordsOf(title.split(TITLE_DIVIDER, 1)[0]).filter((word) => !isStopWord(word) && isSubject(word.form));
    return covered(name.map(({ text }) => text).join(' '), language) >= name.length;
  };
}
