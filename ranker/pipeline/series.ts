import { wordsOf } from '../query/parseQuery.js';
import type { IndexedPage, IndexQuery, Match } from '../retrieval/SearchIndex.js';
import { adjust, ADJUSTED_HITS, bestFirst } from './adjust.js';
import { narrowed } from './boost.js';
import { coverageOf } from './coverage.js';
import { NEWEST_FIRST } from './dates.js';
import { type Intent, subjectWords } from './intent.js';
import type { Hit, Search } from './Search.js';

/** Posts match equally well if each has this share of the best one's score. */
const EQUAL_SHARE = { sameTitle: 0.85, sameSubject: 0.97, whenAsked: 0.5 };
/** A series with so many of the best hits may have newer posts that scored just too little to be among them. */
const LONG_SERIES = 5;
const NEWER_POSTS = 10;
const REASON = 'order of its series';

const MONTHS = Array.from({ length: 12 }, (_, month) => Date.UTC(2000, month));
const periodWords = new Map<string, ReadonlySet<string>>();

interface Post {
  hit: Hit;
  page: IndexedPage;
}

interface Series {
  posts: Post[];
  equalShare: number;
  /** The words that each of its titles has. */
  titleWords: string[];
  has(page: IndexedPage): boolean;
}

/**
 * Posts of one series that match equally well trade places, so that the newest has the best. No other page moves, and
 * so none is punished for its age. If the query asks for the newest, that comes first.
 */
export async function orderSeries(hits: Hit[], query: IndexQuery, intent: Intent, search: Search): Promise<Hit[]> {
  const best = hits.slice(0, search.request.sort === 'date' ? 0 : ADJUSTED_HITS);
  const dated = best.filter(isPost);
  if (dated.length < (intent.newest ? 1 : 2)) return hits;
  const words = subjectWords(intent.parsed);
  const posts = await postsOf(dated, query, search);
  const moved = new Map<Hit['id'], Hit>();
  for (const series of intent.newest ? askedSeries(posts, words) : findSeries(posts, words)) {
    const least = Math.max(...series.posts.map(({ hit }) => plainScore(hit))) * series.equalShare;
    const equals = series.posts.map(({ hit }) => hit).filter((hit) => plainScore(hit) >= least);
    const mayHaveMore = best.length === ADJUSTED_HITS && (intent.newest !== undefined || equals.length >= LONG_SERIES);
    const newer = mayHaveMore ? await newerPosts(series, least, best, query, search) : [];
    const scores = equals.map(({ score }) => score);
    if (intent.newest) scores[0] = best[0].score;
    [...equals, ...newer.filter(({ id }) => !moved.has(id))]
      .sort((a, b) => (b.date as number) - (a.date as number))
      .forEach((hit, place) => moved.set(hit.id, adjust(hit, REASON, scores[Math.min(place, scores.length - 1)])));
  }
  // The sort is stable, so among equal scores the moved posts stay in order of date.
  const others = (some: Hit[]): Hit[] => some.filter(({ id }) => !moved.has(id));
  return [...bestFirst([...moved.values(), ...others(best)]), ...others(hits.slice(best.length))];
}

/** Only the first hits are rescored, so just this can be compared among all. */
const plainScore = ({ retrievalScore, score }: Hit): number => retrievalScore ?? score;

/** The versions of a manual are no series, whatever dates they have. */
const isPost = ({ date, role, currency }: Hit): boolean => date !== undefined && role === undefined && !currency;

async function postsOf(hits: Hit[], query: IndexQuery, { context }: Search): Promise<Post[]> {
  const pages = await context.fetch(hits, query, {});
  return hits.flatMap((hit, at) => (pages[at] ? [{ hit, page: pages[at].page }] : []));
}

/** The posts of a site whose titles differ only in numbers and months, then those in one folder with the query in their titles. */
function findSeries(posts: Post[], words: string[]): Series[] {
  const covered = coverageOf(words);
  const byTitle = (page: IndexedPage): string => `${page.host} ${lastingWords(page).join(' ')}`;
  const bySubject = ({ url, title, language }: IndexedPage): string | undefined =>
    covered(title, language) < words.length ? undefined : url.replace(/[^/]*\/?$/, '').replace(/\/\d+(?=\/)/g, '');
  const titled = groupsOf(posts, byTitle, EQUAL_SHARE.sameTitle, lastingWords);
  const taken = new Set(titled.flatMap((series) => series.posts));
  const others = posts.filter((post) => !taken.has(post));
  return [...titled, ...groupsOf(others, bySubject, EQUAL_SHARE.sameSubject, () => words)];
}

function groupsOf(
  posts: Post[],
  keyOf: (page: IndexedPage) => string | undefined,
  equalShare: number,
  titleWords: (page: IndexedPage) => string[],
): Series[] {
  const byKey = new Map<string | undefined, Post[]>();
  for (const post of posts) {
    const key = keyOf(post.page);
    if (key !== undefined && !byKey.get(key)?.push(post)) byKey.set(key, [post]);
  }
  return [...byKey]
    .filter(([, own]) => own.length > 1)
    .map(([key, own]) => ({
      posts: own,
      equalShare,
      titleWords: titleWords(own[0].page),
      has: (page) => keyOf(page) === key,
    }));
}

/** The posts whose titles have as much of the query as any has. */
function askedSeries(posts: Post[], words: string[]): Series[] {
  const covered = coverageOf(words);
  const most = Math.max(1, ...posts.map(({ page }) => covered(page.title, page.language)));
  const has = ({ title, language }: IndexedPage): boolean => covered(title, language) >= most;
  const own = posts.filter(({ page }) => has(page));
  if (own.length === 0) return [];
  const { title, language } = own[0].page;
  const titleWords = words.filter((word) => coverageOf([word])(title, language) > 0);
  return [{ posts: own, equalShare: EQUAL_SHARE.whenAsked, titleWords, has }];
}

async function newerPosts(
  series: Series,
  least: number,
  best: Hit[],
  query: IndexQuery,
  search: Search,
): Promise<Hit[]> {
  const { boost } = series.posts[0].hit;
  const newest = Math.max(...series.posts.map(({ hit }) => hit.date as number));
  const filters = series.titleWords.map((word): Match => ({ kind: 'sequence', words: [word], field: 'title' }));
  const boosted = boost === undefined ? undefined : search.rules.boosts.get(boost);
  const newer = narrowed(query, { kind: 'range', name: 'date', from: newest }, boosted, ...filters);
  const { candidates } = await search.context.retrieve(newer, NEWER_POSTS, 0, { sortBy: NEWEST_FIRST });
  const unseen = candidates
    .map((hit) => adjust(hit, "owner's boost", hit.score * (boost ?? 1)))
    .filter((hit) => isPost(hit) && hit.score >= least && best.every(({ id }) => id !== hit.id));
  return (await postsOf(unseen, query, search)).filter(({ page }) => series.has(page)).map(({ hit }) => hit);
}

/** The words of a title that stay from one post of a series to the next. */
function lastingWords({ title, language }: IndexedPage): string[] {
  const periods = periodsIn(language.split('-', 1)[0] || 'en');
  return wordsOf(title).flatMap(({ form }) => (/\d/.test(form) || periods.has(form) ? [] : [form]));
}

function periodsIn(language: string): ReadonlySet<string> {
  let words = periodWords.get(language);
  if (!words) {
    const formats = (['long', 'short'] as const).map(
      (month) => new Intl.DateTimeFormat(language, { month, timeZone: 'UTC' }),
    );
    const names = formats.flatMap((format) => MONTHS.map((time) => format.format(time)));
    words = new Set(wordsOf(`${names.join(' ')} spring summer autumn fall winter`).map(({ form }) => form));
    periodWords.set(language, words);
  }
  return words;
}
