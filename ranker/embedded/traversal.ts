import { PRIVATE_FLAG, type Segment } from '../../indexer/index.js';
import type { IndexRequest } from '../SearchIndex.js';
import type { Collector } from './Collector.js';
import { WINDOW_DOCS } from './Corpus.js';
import type { Matcher } from './matchers.js';
import type { PageScorer } from './PageScorer.js';

/** Shows the collector the matches of one segment. Without a scorer they are only counted. */
export type Traversal = (
  segment: Segment,
  matcher: Matcher,
  scorer: PageScorer | undefined,
  collector: Collector,
  request: IndexRequest,
) => void;

/** Skips the documents, and whole windows, whose bounds show that they cannot reach the best so far. */
export const pruned: Traversal = ({ size, deleted, flags }, matcher, scorer, collector, { seesPrivate, budget }) => {
  const hiddenFlags = seesPrivate ? 0 : PRIVATE_FLAG;
  let windowEnd = 0;
  for (let doc = 0; doc < size && budget.left-- > 0;) {
    const { isCounting } = collector;
    if (!isCounting && !scorer) return;
    let next = matcher.firstPossible(doc);
    if (next === doc && scorer) {
      if (doc >= windowEnd) scorer.enterWindow(doc, (windowEnd = doc - (doc % WINDOW_DOCS) + WINDOW_DOCS));
      if (!isCounting) next = Math.min(scorer.firstCompetitive(doc, collector.threshold), windowEnd);
    }
    if (next > doc) {
      doc = next;
      continue;
    }
    // Once counting is over, the score comes first: giving up on it is cheaper than checking a phrase.
    if (!deleted[doc] && !(flags[doc] & hiddenFlags) && (!isCounting || matcher.matches(doc))) {
      if (isCounting) collector.count(doc);
      if (scorer) {
        const threshold = collector.thresholdFor(doc);
        const score = scorer.score(doc, threshold);
        if (score >= threshold && (isCounting || matcher.matches(doc))) collector.offer(doc, score);
      }
    }
    doc++;
  }
};

/** Asks about every document and scores every match in full. It is what `pruned` is tested against. */
export const exhaustive: Traversal = (segment, matcher, scorer, collector, { seesPrivate }) => {
  segment.forEachLive((doc) => {
    if ((!seesPrivate && segment.flags[doc] & PRIVATE_FLAG) || !matcher.matches(doc)) return;
    collector.count(doc);
    if (scorer) collector.offer(doc, scorer.score(doc, -Infinity));
  });
};
