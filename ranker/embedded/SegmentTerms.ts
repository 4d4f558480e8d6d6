import { type IndexFile, PostingCursor, type Segment } from '../../indexer/index.js';
import type { Budget } from '../SearchIndex.js';
import type { Corpus } from './Corpus.js';
import { fileOf, type TermGroup, type Zone } from './TermFinder.js';
import { TermSet } from './TermSet.js';

const OPENING_COST = 100;

/** Opens the cursors for one pass through a segment, each once. */
export class SegmentTerms {
  private readonly opened = new Map<object, TermSet>();

  constructor(
    readonly corpus: Corpus,
    readonly segment: Segment,
    private readonly isSentence: boolean,
    readonly budget: Budget,
  ) {}

  /** Undefined if no document has any of the terms there. */
  open(group: TermGroup, zone: Zone): TermSet | undefined {
    const { corpus, segment } = this;
    const entries = group.entriesIn(segment, zone);
    if (entries.length === 0) return undefined;
    let set = this.opened.get(entries);
    if (!set) {
      const file = fileOf(segment, zone) as IndexFile;
      const cursors = entries.map((entry) => new PostingCursor(file, entry));
      const cost = entries.reduce((sum, entry) => sum + entry.docCount, 0);
      const text = this.isSentence ? corpus.sentenceModel : corpus.textModel;
      const model = { text, links: corpus.linkModel, furniture: corpus.furnitureModel }[zone];
      this.opened.set(
        entries,
        (set = new TermSet(cursors, cost, model, file.column('lengths', Uint8Array), this.budget)),
      );
      this.budget.left -= cursors.length * OPENING_COST;
    }
    return set;
  }
}
