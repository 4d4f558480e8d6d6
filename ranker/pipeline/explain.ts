import type { ClauseScores } from '../retrieval/FetchedPage.js';
import type { ScoredWord } from '../retrieval/SearchIndex.js';
import type { SectionScore } from '../scoring/SectionScorer.js';
import type { Explanation, ScoreSource, SignalScore } from './api.js';

const ZONE_SOURCES = { text: 'body', links: 'linkText', boilerplate: 'boilerplate' } as const;

/** Adds up the clauses by the query's words. A word's score is shared out among the fields by what each adds to its frequency. */
export function explain(
  scores: ClauseScores,
  queryWords: ScoredWord[],
  sections?: SectionScore,
  signals?: SignalScore[],
): Explanation {
  const words: Explanation['words'] = queryWords.map(({ word }) => ({ word, score: 0, fields: {}, exactForm: 0 }));
  let wholeName = 0;
  for (const { clause, score, frequencies } of scores.words) {
    if (clause.word === undefined) {
      wholeName += score;
      continue;
    }
    const entry = words[clause.word];
    entry.score += score;
    entry.exactForm += score * clause.exactShare;
    const shares: [ScoreSource, number][] = frequencies.length > 0 ? frequencies : [[ZONE_SOURCES[clause.zone], 1]];
    const total = shares.reduce((sum, [, share]) => sum + share, 0);
    for (const [source, share] of shares) entry.fields[source] = (entry.fields[source] ?? 0) + (score * share) / total;
  }
  sections?.words.forEach((score, word) => {
    if (score === 0) return;
    words[word].score += score;
    words[word].fields.sections = score;
  });
  const proximity = scores.proximity + (sections?.proximity ?? 0);
  return { words, proximity, wholeName, pageRank: scores.pageRank, ...(signals && { signals }) };
}
