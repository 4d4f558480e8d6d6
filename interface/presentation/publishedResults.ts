import type { SearchResponse, SearchResult } from '../../ranker/index.js';
import type { Links } from '../http/Links.js';

export type PublishedResult = Omit<SearchResult, 'sequence' | 'fields'>;

export type PublishedResponse = Omit<SearchResponse, 'results' | 'counts'> & { results: PublishedResult[] };

/** A response as visitors get it. Fields are named one by one, so that nothing internal is published by accident. */
export function publish(response: SearchResponse, links: Links): PublishedResponse {
  const { query, total, totalExact, tookMs, page, size, hasMore, isManual } = response;
  const { correction, suggestion, notices, partial, grouped, cutShort, facets } = response;
  const results = response.results.map((result) => publishResult(result, (url) => links.opening(url, isManual)));
  const notes = { correction, suggestion, notices, partial, grouped, cutShort, facets, isManual };
  return { query, total, totalExact, tookMs, page, size, hasMore, results, ...notes };
}

function publishResult(result: SearchResult, opening: (url: string) => string): PublishedResult {
  const { section, version } = result;
  return {
    url: opening(result.url),
    title: result.title,
    snippet: result.snippet,
    highlights: result.highlights,
    score: result.score,
    titleHighlights: result.titleHighlights,
    section: section && { url: opening(section.url), heading: section.heading, anchor: section.anchor },
    type: result.type,
    host: result.host,
    language: result.language,
    fetchedAt: result.fetchedAt,
    date: result.date,
    modified: result.modified,
    noarchive: result.noarchive,
    private: result.private,
    missingWords: result.missingWords,
    folded: result.folded,
    version: version && { ...version, others: version.others.map((other) => ({ ...other, url: opening(other.url) })) },
    siteName: result.siteName,
    labels: result.labels,
    fieldValues: result.fieldValues,
    moreFromHost: result.moreFromHost,
    pinned: result.pinned,
    explanation: result.explanation,
  };
}
