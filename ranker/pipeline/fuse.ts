import type { Hit } from './Search.js';

/** Makes one ranking of several. A page that is in more than one gets the sum of its scores. */
export function fuse(rankings: Hit[][]): Hit[] {
  if (rankings.length === 1) return rankings[0];
  const byPage = new Map<Hit['id'], Hit>();
  for (const hit of rankings.flat()) {
    const known = byPage.get(hit.id);
    byPage.set(hit.id, known ? { ...known, score: known.score + hit.score } : hit);
  }
  return [...byPage.values()].sort((a, b) => b.score - a.score);
}
