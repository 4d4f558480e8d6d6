import type { DocumentAddress, Segment } from '../../indexer/index.js';
import type { IndexRequest } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import type { FacetCollector } from './FacetCollector.js';

const NO_GROUP = -1;

export interface Candidate extends DocumentAddress {
  score: number;
  fold: number;
  /** Of the candidates that share it, only the best is a result: the number of its host when grouping, or else its fold. */
  group: number;
}

/** The hash of the URL breaks ties, so that the order does not depend on when a page was crawled. */
function isBetter(a: Candidate, b: Candidate): boolean {
  return a.score === b.score ? a.segment.keyOf(a.doc) < b.segment.keyOf(b.doc) : a.score > b.score;
}

/** Keeps the best matches of one search: one for each fold group and, if asked, for each host. */
export class TopHitsCollector {
  /** What a page must score to be among the best so far. */
  threshold = -Infinity;
  private readonly wanted: number;
  private readonly groupsByHost: boolean;
  /** The best first. */
  private readonly best: Candidate[] = [];
  private readonly bestOfGroup = new Map<number, Candidate>();
  /** When grouping: a fold group counts for the host of its best page, which is known only at the end. */
  private readonly bestOfFold = new Map<number, Candidate>();
  private segment!: Segment;
  private folds?: Uint32Array;
  private hostOf: (doc: number) => number = () => NO_GROUP;

  constructor(
    private readonly corpus: Corpus,
    { offset, limit, groupsByHost = false }: IndexRequest,
  ) {
    this.wanted = offset + limit;
    this.groupsByHost = groupsByHost;
  }

  get isFull(): boolean {
    return this.best.length === this.wanted;
  }

  /** No page of the current segment that scores less can change the outcome. */
  get floor(): number {
    return this.groupsByHost && this.folds ? -Infinity : this.threshold;
  }

  enter(segment: Segment): void {
    this.segment = segment;
    this.folds = segment.links?.folds;
    if (!this.groupsByHost) return;
    const [{ hosts }, numbers] = [segment, this.corpus.hosts.of(segment)];
    this.hostOf = (doc) => numbers[hosts[doc]];
  }

  /** What this page must score to change the outcome. */
  thresholdFor(doc: number): number {
    const fold = this.foldOf(doc);
    if (this.groupsByHost && fold !== 0) return this.bestOfFold.get(fold)?.score ?? -Infinity;
    const group = this.groupOf(doc, fold);
    return (group === NO_GROUP ? undefined : this.bestOfGroup.get(group)?.score) ?? this.threshold;
  }

  offer(doc: number, score: number): void {
    const fold = this.foldOf(doc);
    const candidate = { segment: this.segment, doc, score, fold, group: this.groupOf(doc, fold) };
    if (!this.groupsByHost || fold === 0) return this.keep(candidate);
    const rival = this.bestOfFold.get(fold);
    if (!rival || isBetter(candidate, rival)) this.bestOfFold.set(fold, candidate);
  }

  finish(): Candidate[] {
    for (const candidate of this.bestOfFold.values()) this.keep(candidate);
    return this.best;
  }

  /** How many results grouping by host leaves. */
  countGroups({ unfolded }: FacetCollector): number {
    const onlyFolded = new Set<number>();
    for (const { group } of this.bestOfFold.values()) if (unfolded[group] === 0) onlyFolded.add(group);
    let groups = onlyFolded.size;
    for (let host = 0; host < unfolded.length; host++) if (unfolded[host] > 0) groups++;
    return groups;
  }

  private keep(candidate: Candidate): void {
    const { best, bestOfGroup } = this;
    const rival = bestOfGroup.get(candidate.group) ?? (this.isFull ? best[best.length - 1] : undefined);
    if (rival) {
      if (!isBetter(candidate, rival)) return;
      best.splice(best.lastIndexOf(rival), 1);
      bestOfGroup.delete(rival.group);
    }
    let at = best.length;
    for (; at > 0 && isBetter(candidate, best[at - 1]); at--) best[at] = best[at - 1];
    best[at] = candidate;
    if (candidate.group !== NO_GROUP) bestOfGroup.set(candidate.group, candidate);
    if (this.isFull) this.threshold = best[best.length - 1].score;
  }

  private foldOf(doc: number): number {
    return this.folds ? this.folds[doc] : 0;
  }

  private groupOf(doc: number, fold: number): number {
    return this.groupsByHost ? this.hostOf(doc) : fold || NO_GROUP;
  }
}
