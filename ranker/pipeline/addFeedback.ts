import type { FetchedPage } from '../retrieval/FetchedPage.js';
import { countWords, heaviest, likeness, sharedWords } from './feedbackWords.js';
import { idf } from '../scoring/FieldModel.js';
import { adjust } from './adjust.js';
import type { Hit, Search } from './Search.js';

/** Raises the hits that use the words which the best of them share. `share` scales what they get. */
export async function addFeedback(
  hits: Hit[],
  pages: FetchedPage[],
  share: number,
  { context, weights }: Search,
): Promise<Hit[]> {
  const { feedback } = weights;
  if (share <= 0 || hits.length <= feedback.pages || context.isSpent) return hits;
  const { index, access } = context;
  const counts = pages.map(countWords);
  const scores = hits.map(({ score, boost = 1 }) => score / boost);
  const best = counts
    .map((each, at) => ({ counts: each, score: scores[at] }))
    .sort((a, b) => b.score - a.score)
    .slice(0, feedback.pages);
  const shared = sharedWords(best, feedback.lookedUp);
  if (shared.length === 0) return hits;

  const { pages: allPages } = await index.size(access.seesPrivate);
  const pagesWith = await index.pagesWith(
    shared.map(({ word }) => word),
    access,
  );
  const telling = shared.map((word, at) => ({ ...word, weight: word.weight * idf(pagesWith[at], allPages) ** 2 }));
  const likenesses = likeness(counts, heaviest(telling, feedback.words), feedback);
  const unit = share * feedback.weight * best[0].score;
  return hits.map((hit, at) =>
    adjust(hit, 'words that the best results share', hit.score + unit * likenesses[at] * (hit.boost ?? 1)),
  );
}
