import { EXACT_MARK } from '../../common/index.js';
import { type Bitmap, bitmapWords, type IndexFile, type Segment, type Zone } from '../../indexer/index.js';
import type { Budget } from '../retrieval/SearchIndex.js';
import type { Corpus } from './Corpus.js';
import { fileOf, type FoundTerms, type TermFinder, type TermGroup } from './TermFinder.js';
import { TermSet } from './TermSet.js';

/** How many numbers of a bitmap make a unit of the budget. */
const WORDS_PER_UNIT = 4;

/** Opens the words of one search in one segment, each once. */
export class SegmentTerms {
  private readonly opened = new Map<FoundTerms, TermSet>();

  constructor(
    readonly corpus: Corpus,
    readonly finder: TermFinder,
    readonly segment: Segment,
    private readonly isSentence: boolean,
    readonly budget: Budget,
  ) {}

  /** Undefined if no document has any of the terms there. */
  open(group: TermGroup, zone: Zone): TermSet | undefined {
    const { corpus, segment } = this;
    const found = group.foundIn(segment, zone);
    if (found.entries.length === 0) return undefined;
    let set = this.opened.get(found);
    if (!set) {
      const text = this.isSentence ? corpus.sentenceModel : corpus.textModel;
      const model = zone === 'text' ? text : zone === 'links' ? corpus.linkModel : corpus.boilerplateModel;
      this.opened.set(found, (set = new TermSet(this, found, zone, fileOf(segment, zone) as IndexFile, model)));
    }
    return set;
  }

  /** The stem whose places an exact term shares. */
  stemOf(term: string, zone: Zone): TermSet {
    return this.open(this.finder.loose(term.slice(EXACT_MARK.length)), zone) as TermSet;
  }

  emptyBitmap(): Bitmap {
    const words = bitmapWords(this.segment.size);
    this.budget.left -= Math.floor(words / WORDS_PER_UNIT);
    return this.corpus.scratch.lasting.zeros(words);
  }

  copyOf(bitmap: Bitmap): Bitmap {
    const copy = this.emptyBitmap();
    copy.set(bitmap);
    return copy;
  }
}
