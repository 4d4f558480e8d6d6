import { type Bitmap, listDocs, type Segment } from '../../indexer/index.js';
import type { IndexRequest } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import { FacetCollector } from './FacetCollector.js';

/** Counts the matches of one search. Those of a fold group make one result. */
export class CountCollector {
  results = 0;
  /** These are there if the request groups by host or wants facets. */
  readonly hosts?: FacetCollector;
  readonly languages?: FacetCollector;
  /** The matches in each fold group. */
  readonly folds: Int32Array;
  private readonly countUpTo: number;

  constructor(
    private readonly corpus: Corpus,
    { groupsByHost, wantsFacets, countUpTo }: IndexRequest,
  ) {
    const arena = corpus.scratch.lasting;
    this.folds = arena.zeros(corpus.highestFold + 1);
    if (groupsByHost || wantsFacets) this.hosts = new FacetCollector(corpus.hosts, (segment) => segment.hosts, arena);
    if (wantsFacets) this.languages = new FacetCollector(corpus.languages, (segment) => segment.languages, arena);
    this.countUpTo = this.hosts ? Infinity : countUpTo;
  }

  /** While this holds, every match must be counted. */
  get isCounting(): boolean {
    return this.results <= this.countUpTo;
  }

  /** How many more matches can be counted before it is known whether counting must go on. */
  get room(): number {
    return this.countUpTo - this.results + 1;
  }

  /** Unless hosts are counted, only the folded pages are looked at one by one. */
  addAll(segment: Segment, matches: Bitmap, count: number): void {
    const { numbers } = this.corpus.scratch;
    let visited = matches;
    if (!this.hosts) {
      const folded = this.corpus.folded(segment);
      visited = numbers.take(matches.length);
      for (let at = 0; at < matches.length; at++) visited[at] = matches[at] & folded[at];
    }
    const docs = numbers.take(count);
    const listed = listDocs(visited, docs);
    this.results += count - listed;
    this.add(segment, docs.subarray(0, listed));
  }

  add(segment: Segment, docs: Int32Array): void {
    const column = segment.links?.folds;
    const { folds } = this;
    let repeats = 0;
    for (let at = 0; column && at < docs.length; at++) {
      const fold = column[docs[at]];
      if (fold !== 0 && folds[fold]++ > 0) repeats++;
    }
    this.results += docs.length - repeats;
    this.hosts?.add(segment, docs);
    this.languages?.add(segment, docs);
  }
}
