import { compareText, readStemTerm } from '../../common/index.js';
import type { Segment, TermEntry, Zone } from '../../indexer/index.js';
import type { Corpus } from './Corpus.js';
import type { Address } from './kernel/SearchKernel.js';
import type { SetDescription } from './PostingCache.js';

export type FoundTerm = TermEntry & { term: string };

/** The terms of one word in one zone of a segment. Their postings are read when the kernel first needs them. */
export class TermSet implements SetDescription {
  /** An upper bound on its documents. */
  readonly cost: number;
  /** A document may have several of the terms. It cannot if they are one word's stems in different languages. */
  readonly mayOverlap: boolean;
  private epoch?: object;
  private openedAt = 0;

  /** `findStem` gives the set whose places an exact term shares. */
  constructor(
    private readonly corpus: Corpus,
    readonly segment: Segment,
    readonly zone: Zone,
    readonly entries: FoundTerm[],
    private readonly findStem: (term: string, segment: Segment, zone: Zone) => TermSet,
  ) {
    this.cost = entries.reduce((sum, { docCount }) => sum + docCount, 0);
    const languages = entries.length > 1 && new Set(entries.map(({ term }) => readStemTerm(term)?.language));
    this.mayOverlap = languages && (languages.size < entries.length || languages.has(undefined));
    // Ties between terms go to the earlier, so that no layout of segments shows. Otherwise the likeliest is tried first.
    entries.sort((a, b) => (this.mayOverlap ? compareText(a.term, b.term) : b.docCount - a.docCount));
  }

  /** It holds until the next search starts. */
  get address(): Address {
    const { postings } = this.corpus;
    if (this.epoch !== postings.epoch) {
      this.openedAt = postings.openSet(this);
      this.epoch = postings.epoch;
    }
    return this.openedAt;
  }

  stemOf(list: number): Address {
    return this.findStem(this.entries[list].term, this.segment, this.zone).address;
  }
}
