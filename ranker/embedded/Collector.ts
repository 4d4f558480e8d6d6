import TinyQueue from 'tinyqueue';
import type { DocumentAddress, Segment } from '../../indexer/index.js';
import type { IndexRequest } from '../SearchIndex.js';
import { FacetCounter } from './FacetCounter.js';

export interface Candidate extends DocumentAddress {
  score: number;
  /** The hash of its URL breaks ties, so that the order does not depend on when a page was crawled. */
  key: number;
  fold: number;
}

interface FoldGroup {
  pages: number;
  best?: Candidate;
}

const betterFirst = (a: Candidate, b: Candidate): number => b.score - a.score || a.key - b.key;
const better = (a: Candidate | undefined, b: Candidate): Candidate => (a && betterFirst(a, b) < 0 ? a : b);

/** Counts the matches of one search, and keeps the best: one for each fold group and, if asked, for each host. */
export class Collector {
  readonly hosts = new FacetCounter();
  readonly languages = new FacetCounter();
  private readonly wanted: number;
  private readonly countsAll: boolean;
  /** The worst is on top. */
  private readonly best = new TinyQueue<Candidate>([], (a, b) => betterFirst(b, a));
  private readonly folds = new Map<number, FoldGroup>();
  private readonly bestByHost = new Map<string, Candidate>();
  private unfolded = 0;
  /** What a page must score to be among the best so far. */
  threshold = -Infinity;
  private segment!: Segment;
  private foldColumn?: Uint32Array;
  private hostOf!: (doc: number) => string;
  private languageOf!: (doc: number) => string;

  constructor(private readonly request: IndexRequest) {
    this.wanted = request.offset + request.limit;
    this.countsAll = Boolean(request.groupsByHost || request.wantsFacets);
  }

  /** While this holds, every match must be counted, and none may be skipped. */
  get isCounting(): boolean {
    return this.countsAll || this.unfolded + this.folds.size <= this.request.countUpTo;
  }

  enter(segment: Segment): void {
    const { hosts, hostNames, languages, languageNames } = segment;
    const primaryTags = languageNames.map((tag) => tag.split('-', 1)[0]);
    this.segment = segment;
    this.foldColumn = segment.links?.folds;
    this.hostOf = (doc) => hostNames[hosts[doc]];
    this.languageOf = (doc) => primaryTags[languages[doc]];
  }

  count(doc: number): void {
    const fold = this.foldOf(doc);
    if (fold === 0) this.unfolded++;
    else this.groupOf(fold).pages++;
    if (!this.countsAll) return;
    this.hosts.add(this.hostOf(doc), fold);
    this.languages.add(this.languageOf(doc), fold);
  }

  /** What this page must score to change the outcome. */
  thresholdFor(doc: number): number {
    const fold = this.foldOf(doc);
    if (fold !== 0) return Math.max(this.threshold, this.folds.get(fold)?.best?.score ?? -Infinity);
    return this.request.groupsByHost ? (this.bestByHost.get(this.hostOf(doc))?.score ?? -Infinity) : this.threshold;
  }

  offer(doc: number, score: number): void {
    const { segment } = this;
    const candidate = { segment, doc, score, key: segment.keys[doc], fold: this.foldOf(doc) };
    if (candidate.fold === 0) return this.keep(candidate);
    const group = this.groupOf(candidate.fold);
    group.best = better(group.best, candidate);
  }

  /** The best in order, and the count of results, which is complete if `isCounting` still holds. */
  finish(): { ranked: Candidate[]; total: number } {
    for (const { best } of this.folds.values()) if (best) this.keep(best);
    if (!this.request.groupsByHost)
      return { ranked: this.best.data.sort(betterFirst), total: this.unfolded + this.folds.size };
    return {
      ranked: [...this.bestByHost.values()].sort(betterFirst).slice(0, this.wanted),
      total: this.bestByHost.size,
    };
  }

  foldedInto({ fold }: Candidate): number {
    return Math.max(0, (this.folds.get(fold)?.pages ?? 0) - 1);
  }

  private keep(candidate: Candidate): void {
    const { best } = this;
    if (this.request.groupsByHost) {
      const host = candidate.segment.hostNames[candidate.segment.hosts[candidate.doc]];
      this.bestByHost.set(host, better(this.bestByHost.get(host), candidate));
      return;
    }
    best.push(candidate);
    if (best.length > this.wanted) best.pop();
    if (best.length === this.wanted) this.threshold = best.peek()?.score ?? Infinity;
  }

  private foldOf(doc: number): number {
    return this.foldColumn ? this.foldColumn[doc] : 0;
  }

  private groupOf(fold: number): FoldGroup {
    let group = this.folds.get(fold);
    if (!group) this.folds.set(fold, (group = { pages: 0 }));
    return group;
  }
}
