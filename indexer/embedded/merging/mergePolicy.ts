/** No merge makes a larger segment, which bounds the memory of merges, link passes and the reading of one word. */
const MAX_DOCS = 1 << 17;
const MAX_BYTES = 1 << 30;
/** While pages still arrive, segments are merged this many at a time, so that a page is rewritten only a few times. */
const BUSY_GROUP_SIZE = 24;
/** A segment is merged only with others that add at least this share to it. */
const LEAST_GROWTH = 0.5;
const MAX_DELETED_SHARE = 0.2;

export interface SegmentSize {
  size: number;
  liveCount: number;
  file: { bytes: number };
}

/** `busy`: more pages are coming. `finish`: leave few segments. `purge`: also leave no deleted page. */
export type MergeGoal = 'busy' | 'finish' | 'purge';

/** The segments to rewrite as one next, or none. Sizes end up falling geometrically, so their count is logarithmic. */
export function chooseMerge<Candidate extends SegmentSize>(
  segments: readonly Candidate[],
  goal: MergeGoal,
): Candidate[] {
  const ascending = segments.toSorted((a, b) => a.liveCount - b.liveCount);
  const leastSize = goal === 'busy' ? BUSY_GROUP_SIZE : 2;
  let groupSize = 0;
  let docs = 0;
  let bytes = 0;
  for (const [index, { liveCount, file }] of ascending.entries()) {
    if (docs + liveCount > MAX_DOCS || bytes + file.bytes > MAX_BYTES) break;
    if (docs >= liveCount * LEAST_GROWTH) groupSize = index + 1;
    docs += liveCount;
    bytes += file.bytes;
  }
  // Keeping their order keeps the pages of a site, which were crawled together, near each other.
  if (groupSize >= leastSize) return segments.filter((segment) => ascending.indexOf(segment) < groupSize);
  if (goal === 'busy') return [];
  const tolerated = goal === 'purge' ? 0 : MAX_DELETED_SHARE;
  return ascending.filter(({ size, liveCount }) => size - liveCount > size * tolerated).slice(0, 1);
}

/** Whether no other merge would follow that of this group. */
export function isLastMerge(segments: readonly SegmentSize[], group: readonly SegmentSize[], goal: MergeGoal): boolean {
  const size = group.reduce((sum, { liveCount }) => sum + liveCount, 0);
  const bytes = group.reduce((sum, { file }) => sum + file.bytes, 0);
  const others = segments.filter((segment) => !group.includes(segment));
  return chooseMerge([...others, { size, liveCount: size, file: { bytes } }], goal).length === 0;
}
