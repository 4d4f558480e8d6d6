import { selection } from '../context/SearchContext.js';
import { anyOf } from '../query/itemMatches.js';
import { QueryMarker } from '../snippets/QueryMarker.js';

/** Gives a function that counts how many of these distinct words a text has, in any form. */
export function coverageOf(words: string[]): (text: string, language: string) => number {
  const marker = new QueryMarker(selection(anyOf(words.map((word) => ({ kind: 'word', word })))));
  return (text, language) => new Set(marker.marks(text, language).map(({ pattern }) => pattern)).size;
}
