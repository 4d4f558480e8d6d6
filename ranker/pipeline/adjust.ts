import type { Hit } from './Search.js';

/** How many of the best hits may be lowered or put in order of date. It is the same for every page of results. */
export const ADJUSTED_HITS = 50;

/** The hit with another score, and with the reason for its explanation. */
export function adjust(hit: Hit, name: string, score: number): Hit {
  if (score === hit.score) return hit;
  const { adjustments = [] } = hit;
  const earlier = adjustments.find((each) => each.name === name);
  const others = adjustments.filter((each) => each !== earlier);
  const adjusted = withScore(hit, score);
  adjusted.adjustments = [...others, { name, score: score - hit.score + (earlier?.score ?? 0) }];
  return adjusted;
}

/** A copy. Its fields are named one by one, since spreading them takes ten times as long. */
export function withScore(hit: Hit, score: number): Hit {
  return {
    id: hit.id,
    score,
    duplicateGroup: hit.duplicateGroup,
    groupMatches: hit.groupMatches,
    host: hit.host,
    hostResults: hit.hostResults,
    language: hit.language,
    role: hit.role,
    currency: hit.currency,
    date: hit.date,
    sections: hit.sections,
    signals: hit.signals,
    retrievalScore: hit.retrievalScore,
    adjustments: hit.adjustments,
    boost: hit.boost,
    duplicates: hit.duplicates,
    moreFromHost: hit.moreFromHost,
    isPinned: hit.isPinned,
    meaning: hit.meaning,
  } satisfies Record<keyof Hit, unknown>;
}

export const bestFirst = (hits: Hit[]): Hit[] => hits.sort((a, b) => b.score - a.score);
