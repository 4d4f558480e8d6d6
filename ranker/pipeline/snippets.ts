import { flagsOf } from '../../common/index.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';
import { bestPassage } from '../snippets/bestPassage.js';
import { QueryMarker, rangesOf } from '../snippets/QueryMarker.js';
import { makeSnippet } from '../snippets/snippet.js';
import type { SearchResult } from './api.js';
import { datesOf } from './dates.js';
import { explain } from './explain.js';
import type { Hit, Search } from './Search.js';

/** Fetches the pages that are shown, and makes each a result with its snippet and explanation. */
export async function snippets(hits: Hit[], query: IndexQuery, { request, context }: Search): Promise<SearchResult[]> {
  const pages = await context.fetch(hits, query, { wantsText: request.snippets, wantsScores: request.explain });
  const marker = request.snippets ? new QueryMarker(query) : undefined;
  const results: SearchResult[] = [];
  pages.forEach((page, at) => page && results.push(resultOf(hits[at], page, query, marker)));
  return results;
}

/** Its fields are named one by one, since spreading them takes ten times as long. */
function resultOf(hit: Hit, fetched: FetchedPage, query: IndexQuery, marker?: QueryMarker): SearchResult {
  const { page, text, scores, missingWords } = fetched;
  const { url, title, host, language, sequence, fetchedAt, fields } = page;
  const { date, modified } = datesOf(page);
  const passage = marker && text && bestPassage(text, page, marker);
  const { snippet = '', highlights = [], section } = marker ? makeSnippet(page, passage, marker) : {};
  return {
    url,
    title,
    host,
    language,
    sequence,
    fetchedAt,
    date,
    modified,
    fields,
    ...flagsOf(page),
    snippet,
    highlights,
    titleHighlights: marker ? rangesOf(marker.marks(title, language)) : [],
    score: hit.score,
    section: section && { ...section, url: sectionUrl(url, section.anchor) },
    missingWords,
    folded: hit.duplicates ?? 0,
    moreFromHost: hit.moreFromHost ?? 0,
    pinned: hit.isPinned ?? false,
    explanation: scores && explain(scores, query.words, hit.signals),
  };
}

/** A route already fills the fragment. */
function sectionUrl(url: string, anchor: string): string {
  return url.includes('#') ? url : `${url}#${encodeURI(anchor.toWellFormed())}`;
}
