import { adjust, bestFirst } from './adjust.js';
import type { Hit } from './Search.js';

/**
 * Makes one ranking of those by words and by meaning. Both have each page's score by words, and a page gains what
 * meaning adds. Where results are collapsed, it gains that for whichever of its copies was found close.
 */
export function fuse([byWords, byMeaning = []]: Hit[][], collapses: boolean): Hit[] {
  if (byMeaning.length === 0) return byWords;
  const nameOf = ({ id, duplicateGroup }: Hit): Hit['id'] =>
    collapses && duplicateGroup ? `group ${duplicateGroup}` : id;
  const hits = new Map(byWords.map((hit) => [hit.id, hit]));
  const best = new Map(byWords.toReversed().map((hit) => [nameOf(hit), hit]));
  for (const close of byMeaning) {
    const { meaning } = close;
    const hit = best.get(nameOf(close)) ?? close;
    if (hit !== close && hits.get(hit.id)?.meaning) continue;
    hits.set(hit.id, adjust({ ...hit, meaning }, 'meaning', hit.score + (meaning?.score ?? 0)));
  }
  return bestFirst([...hits.values()]);
}
