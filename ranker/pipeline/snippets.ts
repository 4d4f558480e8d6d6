import { flagsOf } from '../../common/index.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';
import { QueryMarker, rangesOf } from '../snippets/QueryMarker.js';
import { SnippetMaker } from '../snippets/snippet.js';
import type { SearchResult } from './api.js';
import { datesOf } from './dates.js';
import { explain } from './explain.js';
import { ownerValues } from './ownerFacets.js';
import type { Hit, Search } from './Search.js';
import { versionLinks } from './versionLinks.js';

const MEANING_SHARE_FOR_SNIPPET = 0.3;

/** Fetches the pages that are shown, and makes each a result with its snippet and explanation. */
export async function snippets(hits: Hit[], query: IndexQuery, search: Search): Promise<SearchResult[]> {
  const { request, context } = search;
  const versionOf = await versionLinks(hits, search);
  const pages = await context.fetch(hits, query, { wantsText: request.snippets, wantsScores: request.explain });
  const maker = request.snippets ? new SnippetMaker(new QueryMarker(query)) : undefined;
  const results: SearchResult[] = [];
  pages.forEach((fetched, at) => {
    if (!fetched) return;
    const [hit, { page }] = [hits[at], fetched];
    const result = Object.assign(resultOf(hit, fetched, query, maker), ownerValues(page, search));
    result.version = versionOf(hit, page.url);
    results.push(result);
  });
  return results;
}

/** Its fields are named one by one, since spreading them takes ten times as long. */
function resultOf(hit: Hit, fetched: FetchedPage, query: IndexQuery, maker?: SnippetMaker): SearchResult {
  const { page, text, scores, missingWords } = fetched;
  const { url, title, host, language, sequence, fetchedAt, fields } = page;
  const { date, modified } = datesOf(page);
  const { snippet = '', highlights = [], section } = maker?.make(page, text, markOfMeaning(hit)) ?? {};
  return {
    url,
    title,
    // An index of version 0.1 has no types, and holds only HTML.
    type: fields.keywords.type?.[0] ?? 'html',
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
    titleHighlights: maker ? rangesOf(maker.marker.marks(title, language)) : [],
    score: hit.score,
    section: section && { ...section, url: sectionUrl(url, section.anchor) },
    missingWords,
    folded: hit.duplicates ?? 0,
    moreFromHost: hit.moreFromHost ?? 0,
    pinned: hit.isPinned ?? false,
    explanation: scores && explain(scores, query.words, hit.sections, signalsOf(hit)),
  };
}

const signalsOf = ({ signals, adjustments }: Hit): Hit['signals'] =>
  adjustments ? [...(signals ?? []), ...adjustments] : signals;

/** The closest passage is the one to show where meaning did much to find the page. */
const markOfMeaning = ({ meaning, score }: Hit): number | undefined =>
  meaning && meaning.score >= score * MEANING_SHARE_FOR_SNIPPET ? meaning.mark : undefined;

/** A route already fills the fragment. */
function sectionUrl(url: string, anchor: string): string {
  return url.includes('#') ? url : `${url}#${encodeURI(anchor.toWellFormed())}`;
}
