import type { FetchedPage } from '../retrieval/FetchedPage.js';
import type { Weights } from './weights.js';

/**
 * The share of its score that a document keeps for its length. A book mentions everything, and among few pages it raises
 * the mean length so far that BM25 hardly holds its own length against it. One that is asked for by its title loses nothing.
 */
export function longDocumentShare(
  { type = 'html', text }: FetchedPage,
  { from, exponent }: Weights['longDocuments'],
): number {
  if (!text || type === 'html') return 1;
  const isAskedFor = text.occurrences.every(({ kind, isInTitle }) => kind !== 'word' || isInTitle);
  return isAskedFor ? 1 : Math.min(1, from / text.chunks.totalLength) ** exponent;
}
