import type { Hit } from './Search.js';

/** How many of the best hits may be lowered or put in order of date. It is the same for every page of results. */
export const ADJUSTED_HITS = 50;

/** The hit with another score, and with the reason for its explanation. */
export function adjust(hit: Hit, name: string, score: number): Hit {
  if (score === hit.score) return hit;
  const { adjustments = [] } = hit;
  const earlier = adjustments.find((each) => each.name === name);
  const others = adjustments.filter((each) => each !== earlier);
  return { ...hit, score, adjustments: [...others, { name, score: score - hit.score + (earlier?.score ?? 0) }] };
}

export const bestFirst = (hits: Hit[]): Hit[] => hits.sort((a, b) => b.score - a.score);
