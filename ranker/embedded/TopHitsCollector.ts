import type { DocumentAddress, Segment } from '../../indexer/index.js';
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
  private segment!: Segment;
  /** What a page must score to be among the best so far. */
  private threshold = -Infinity;
  private readonly limit: number;
  private readonly groupsByHost: boolean;
  private readonly collapses: boolean;
  /** The best first. */
  private readonly best: ScoredDocument[] = [];
  private readonly bestByKey = new Map<number, ScoredDocument>();
  /** When grouping: a duplicate group counts for the host of its best page, which is known only at the end. */
  private readonly bestByGroup = new Map<number, ScoredDocument>();
  private groups?: Uint32Array;
  private hostOf: (doc: number) => number = () => NO_KEY;

  constructor(
    private readonly corpus: Corpus,
    { limit, groupsByHost = false, collapses = true }: RetrievalRequest,
  ) {
    this.limit = limit;
    this.groupsByHost = groupsByHost;
    this.collapses = collapses;
  }

  get isFull(): boolean {
    return this.best.length === this.limit;
  }

  /** No page of the current segment that scores less can change the outcome. */
  get floor(): number {
    return this.groupsByHost && this.groups ? -Infinity : this.threshold;
  }

  enter(segment: Segment): void {
    this.segment = segment;
    this.groups = this.collapses ? segment.links?.duplicateGroups : undefined;
    if (!this.groupsByHost) return;
    const [{ hosts }, ordinals] = [segment, this.corpus.ordinals('host').of(segment)];
    this.hostOf = (doc) => ordinals[hosts[doc]];
  }

  /** What this page must score to change the outcome. */
  thresholdFor(doc: number): number {
    const group = this.groupOf(doc);
    if (this.groupsByHost && group !== 0) return this.bestByGroup.get(group)?.score ?? -Infinity;
    const key = this.keyOf(doc, group);
    return (key === NO_KEY ? undefined : this.bestByKey.get(key)?.score) ?? this.threshold;
  }

  collect(doc: number, score: number): void {
    const duplicateGroup = this.groupOf(doc);
    const scored = { segment: this.segment, doc, score, duplicateGroup, collapseKey: this.keyOf(doc, duplicateGroup) };
    if (!this.groupsByHost || duplicateGroup === 0) return this.keep(scored);
    const rival = this.bestByGroup.get(duplicateGroup);
    if (!rival || this.isBetter(scored, rival)) this.bestByGroup.set(duplicateGroup, scored);
  }

  finish(): ScoredDocument[] {
    for (const scored of this.bestByGroup.values()) this.keep(scored);
    return this.best;
  }

  /** How many results grouping by host leaves. */
  countHosts({ singles }: FacetCollector): number {
    const onlyDuplicates = new Set<number>();
    for (const { collapseKey: host } of this.bestByGroup.values()) if (singles[host] === 0) onlyDuplicates.add(host);
    let hosts = onlyDuplicates.size;
    for (let host = 0; host < singles.length; host++) if (singles[host] > 0) hosts++;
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
    return this.groupsByHost ? this.hostOf(doc) : group || NO_KEY;
  }
}
