import { bitmapWords, type Segment } from '../../indexer/index.js';
import type { GlobalOrdinals } from './GlobalOrdinals.js';

/** The duplicate groups that have pages on several hosts. Most have not, being the versions or translations of one site. */
export interface GroupsAcrossHosts {
  /** 1 for each such group. */
  has: Uint8Array;
  /** A bitmap of their pages, for each segment that has any. */
  pages: Map<Segment, Int32Array>;
}

export function groupsAcrossHosts(
  segments: readonly Segment[],
  hosts: GlobalOrdinals,
  highestGroup: number,
): GroupsAcrossHosts {
  const forEachDuplicate = (visit: (segment: Segment, doc: number, group: number) => void): void => {
    for (const segment of segments)
      segment.links?.duplicateGroups?.forEach((group, doc) => group !== 0 && visit(segment, doc, group));
  };
  const has = new Uint8Array(highestGroup + 1);
  const lastHosts = new Int32Array(highestGroup + 1).fill(-1);
  forEachDuplicate((segment, doc, group) => {
    const host = hosts.of(segment)[segment.hosts[doc]];
    if (lastHosts[group] >= 0 && lastHosts[group] !== host) has[group] = 1;
    lastHosts[group] = host;
  });
  const pages = new Map<Segment, Int32Array>();
  forEachDuplicate((segment, doc, group) => {
    if (!has[group]) return;
    const bitmap = pages.get(segment) ?? new Int32Array(bitmapWords(segment.size));
    bitmap[doc >> 5] |= 1 << doc;
    pages.set(segment, bitmap);
  });
  return { has, pages };
}
