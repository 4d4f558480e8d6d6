import type { Corpus } from './Corpus.js';
import { candidatesOf } from './matchers.js';
import type { SnapshotQuery } from './SnapshotQuery.js';

/** A sample is enough once so many candidates are checked, and so many of them match. */
const ENOUGH = { checked: 1000, found: 5 };

/** About how many pages match. Where that takes their positions, the work is on a sample, and so does not grow with the index. */
export function estimatePages(opened: SnapshotQuery, { segments, pages }: Corpus): number {
  let [estimate, covered, checked, found] = [0, 0, 0, 0];
  const isEnough = (): boolean => checked >= ENOUGH.checked && found >= ENOUGH.found;
  for (const segment of segments) {
    if (isEnough() || opened.access.budget.left <= 0) break;
    const { terms, matcher } = opened.in(segment);
    const candidates = candidatesOf(matcher, terms, opened.access.seesPrivate);
    covered += segment.liveCount;
    if (matcher.isExact) {
      estimate += terms.sizeOf(candidates);
      continue;
    }
    const docs = terms.list(candidates);
    const [checkedBefore, foundBefore] = [checked, found];
    // Each pass goes through the whole segment, since the pages of a site lie together.
    const stride = Math.ceil(docs.length / ENOUGH.checked);
    for (let first = 0; first < stride && !isEnough(); first++) {
      for (let at = first; at < docs.length && terms.settle() > 0; at += stride, checked++)
        if (matcher.matches(docs[at])) found++;
    }
    estimate += ((found - foundBefore) * docs.length) / (checked - checkedBefore || 1);
  }
  return Math.round((estimate * pages) / (covered || 1));
}
