import type { DocumentAddress, NumberColumn, Segment } from '../../indexer/index.js';
import type { RetrievalRequest } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import type { FacetCollector } from './FacetCollector.js';

const NO_KEY = -1;

export interface ScoredDocument extends DocumentAddress {
  score: number;
  duplicateGroup: number;
  /** Of the documents that share it, only the best is kept: the ordinal of its host when grouping, or else its duplicate group. */
  collapseKey: number;
}

/** Keeps the best matches of one search. It prunes those that collapsing would drop, so that they take no place. */
export class TopHitsCollector {
  /** The pages of the current segment that count however low they score. `floor` does not hold for them. */
  unprunable?: Int32Array;
  private segment!: Segment;
  /** What a page must score to be among the best so far. */
  private threshold: number;
  private readonly limit: number;
  private readonly groupsByHost: boolean;
  private readonly collapses: boolean;
  /** The best first. */
  private readonly best: ScoredDocument[] = [];
  private readonly bestByKey = new Map<number, ScoredDocument>();
  /** When grouping: a duplicate group across hosts counts for that of its best page, which is known only at the end. */
  private readonly bestByGroup = new Map<number, ScoredDocument>();
  private readonly isAcrossHosts?: Uint8Array;
  private groups?: Uint32Array;
  private hosts!: NumberColumn;
  private hostOrdinals!: Int32Array;

  constructor(
    private readonly corpus: Corpus,
    { limit, groupsByHost = false, collapses = true, leastScore = -Infinity }: RetrievalRequest,
  ) {
    this.threshold = leastScore;
    this.isAcrossHosts = groupsByHost ? corpus.groupsAcrossHosts.has : undefined;
    this.limit = limit;
    this.groupsByHost = groupsByHost;
    this.collapses = collapses;
  }

  get isFull(): boolean {
    return this.best.length === this.limit;
  }

  /** No page of the current segment that scores less can change the outcome. */
  get floor(): number {
    return this.threshold;
  }

  enter(segment: Segment): void {
    this.segment = segment;
    this.groups = this.collapses ? segment.links?.duplicateGroups : undefined;
    if (!this.groupsByHost) return;
    this.hosts = segment.hosts;
    this.hostOrdinals = this.corpus.ordinals('host').of(segment);
    this.unprunable = this.groups && this.corpus.groupsAcrossHosts.pages.get(segment);
  }

  /** What this page must score to change the outcome. */
  thresholdFor(doc: number): number {
    const group = this.groupOf(doc);
    if (this.isAcrossHosts?.[group]) return this.bestByGroup.get(group)?.score ?? -Infinity;
    const key = this.keyOf(doc, group);
    return (key === NO_KEY ? undefined : this.bestByKey.get(key)?.score) ?? this.threshold;
  }

  collect(doc: number, score: number): void {
    const duplicateGroup = this.groupOf(doc);
    const scored = { segment: this.segment, doc, score, duplicateGroup, collapseKey: this.keyOf(doc, duplicateGroup) };
    if (!this.isAcrossHosts?.[duplicateGroup]) return this.keep(scored);
    const rival = this.bestByGroup.get(duplicateGroup);
    if (!rival || this.isBetter(scored, rival)) this.bestByGroup.set(duplicateGroup, scored);
  }

  finish(): ScoredDocument[] {
    for (const scored of this.bestByGroup.values()) this.keep(scored);
    return this.best;
  }

  /** How many results grouping by host leaves. */
  countHosts({ own }: FacetCollector): number {
    const onlyShared = new Set<number>();
    for (const { collapseKey: host } of this.bestByGroup.values()) if (own[host] === 0) onlyShared.add(host);
    let hosts = onlyShared.size;
    for (let host = 0; host < own.length; host++) if (own[host] > 0) hosts++;
    return hosts;
  }

  /** The hash of the URL breaks ties, so that the order does not depend on when a page was crawled. */
  protected isBetter(a: ScoredDocument, b: ScoredDocument): boolean {
    return a.score === b.score ? a.segment.keyOf(a.doc) < b.segment.keyOf(b.doc) : a.score > b.score;
  }

  private keep(scored: ScoredDocument): void {
    const { best, bestByKey } = this;
    const rival = bestByKey.get(scored.collapseKey) ?? (this.isFull ? best[best.length - 1] : undefined);
    if (rival) {
      if (!this.isBetter(scored, rival)) return;
      best.splice(best.lastIndexOf(rival), 1);
      bestByKey.delete(rival.collapseKey);
    }
    let at = best.length;
    for (; at > 0 && this.isBetter(scored, best[at - 1]); at--) best[at] = best[at - 1];
    best[at] = scored;
    if (scored.collapseKey !== NO_KEY) bestByKey.set(scored.collapseKey, scored);
    if (this.isFull) this.threshold = best[best.length - 1].score;
  }

  private groupOf(doc: number): number {
    return this.groups ? this.groups[doc] : 0;
  }

  private keyOf(doc: number, group: number): number {
    return this.groupsByHost ? this.hostOrdinals[this.hosts[doc]] : group || NO_KEY;
  }
}
