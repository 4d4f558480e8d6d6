import { compareText, type DataFolder, type FieldValues, urlKey } from '../../../common/index.js';
import { IndexSnapshot } from './IndexSnapshot.js';
import type { Segment } from './Segment.js';

export interface IndexFacts {
  pages: number;
  bytes: number;
  segments: number;
  /** The index holds the log with this id, up to this record. */
  logId: string;
  sequence: number;
  /** Milliseconds since 1970. */
  updatedAt: number;
  /** The link pass has seen every page. */
  isFinished: boolean;
  /** Every host, the highest sum of PageRank first. */
  hosts: { host: string; pages: number; pageRank: number }[];
  topPages: { url: string; title: string; pageRank: number }[];
}

export interface PageFacts {
  /** The page's own URL. */
  url: string;
  title: string;
  /** The key that was asked for redirects to this page, or is a copy of it. */
  isAlias: boolean;
  /** Of the log record that it was indexed from. */
  sequence: number;
  fields: FieldValues;
  /** A value of `Currency`. */
  currency?: number;
  /** How many other pages are in its duplicate group. */
  copies: number;
  /** Undefined until a link pass has seen the page. PageRank has a mean of 1; the best page has place 1. */
  rank?: { pageRank: number; place: number; of: number; incomingLinks: number };
}

function withSnapshot<Result>(data: DataFolder, use: (snapshot: IndexSnapshot) => Result): Result | undefined {
  const snapshot = IndexSnapshot.open(data);
  try {
    return snapshot && use(snapshot);
  } finally {
    snapshot?.close();
  }
}

/** Undefined before the first index. It is meant for the operator, so it counts private pages too. */
export function readIndexFacts(data: DataFolder, topCount = 10): IndexFacts | undefined {
  return withSnapshot(data, ({ manifest, segments, bytes }) => {
    const { pages, logId, sequence, updatedAt, isFinished } = manifest;
    const ranked = { hosts: hostFacts(segments), topPages: topPages(segments, topCount) };
    return { pages, bytes, segments: segments.length, logId, sequence, updatedAt, isFinished, ...ranked };
  });
}

/** Undefined if the page with this URL key is not indexed. */
export function readPageFacts(data: DataFolder, key: string): PageFacts | undefined {
  return withSnapshot(data, (snapshot) => {
    const address = snapshot.find(key);
    if (!address) return undefined;
    const { segment, doc } = address;
    const { url, title, sequence, fields } = segment.page(doc);
    const currency = segment.links?.signal('currency')?.[doc];
    const copies = countCopies(snapshot.segments, segment.links?.duplicateGroups?.[doc] ?? 0);
    const facts = { url, title, isAlias: urlKey(url) !== key, sequence, fields, currency, copies };
    if (!segment.links) return facts;
    const pageRank = segment.links.readRanks()[doc];
    let place = 1;
    forEachRank(snapshot.segments, (rank) => (place += rank > pageRank ? 1 : 0));
    return {
      ...facts,
      rank: { pageRank, place, of: snapshot.manifest.pages, incomingLinks: segment.links.incomingOf(doc) },
    };
  });
}

function countCopies(segments: Segment[], group: number): number {
  if (group === 0) return 0;
  let members = 0;
  for (const segment of segments) {
    const groups = segment.links?.duplicateGroups;
    if (groups) segment.forEachLive((doc) => (members += groups[doc] === group ? 1 : 0));
  }
  return members - 1;
}

function forEachRank(segments: Segment[], visit: (rank: number, segment: Segment, doc: number) => void): void {
  for (const segment of segments) {
    const ranks = segment.links?.readRanks();
    if (ranks) segment.forEachLive((doc) => visit(ranks[doc], segment, doc));
  }
}

function hostFacts(segments: Segment[]): IndexFacts['hosts'] {
  const byHost = new Map<string, IndexFacts['hosts'][number]>();
  for (const segment of segments) {
    const { hosts, hostNames } = segment;
    const ranks = segment.links?.readRanks();
    segment.forEachLive((doc) => {
      const host = hostNames[hosts[doc]];
      let facts = byHost.get(host);
      if (!facts) byHost.set(host, (facts = { host, pages: 0, pageRank: 0 }));
      facts.pages++;
      facts.pageRank += ranks?.[doc] ?? 0;
    });
  }
  return [...byHost.values()].sort((a, b) => b.pageRank - a.pageRank || compareText(a.host, b.host));
}

function topPages(segments: Segment[], count: number): IndexFacts['topPages'] {
  const best: { pageRank: number; segment: Segment; doc: number }[] = [];
  forEachRank(segments, (pageRank, segment, doc) => {
    if (best.length === count && !(pageRank > best[count - 1]?.pageRank)) return;
    best.splice(best.findLastIndex((page) => page.pageRank >= pageRank) + 1, 0, { pageRank, segment, doc });
    best.length = Math.min(best.length, count);
  });
  return best.map(({ pageRank, segment, doc }) => {
    const { url, title } = segment.storedPage(doc).head;
    return { url, title, pageRank };
  });
}
