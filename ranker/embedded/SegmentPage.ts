import {
  type Chunks,
  type IndexedPage,
  type Passage,
  type Segment,
  type SignalValues,
  signalValues,
  type StoredPage,
} from '../../indexer/index.js';
import type { ClauseScores, FetchedPage, PageText } from '../retrieval/FetchedPage.js';
import type { Occurrences } from '../retrieval/occurrences.js';

/** Half of the pages that are rescored are never shown, so what only a result needs is read when it is asked for. */
export class SegmentPage implements FetchedPage {
  text: PageText | undefined = undefined;
  scores: ClauseScores | undefined = undefined;
  private storedPage: StoredPage | undefined = undefined;
  private indexedPage: IndexedPage | undefined = undefined;

  constructor(
    private readonly segment: Segment,
    private readonly doc: number,
    readonly pageRank: number,
    readonly missingWords: string[],
  ) {}

  get stored(): StoredPage {
    return (this.storedPage ??= this.segment.storedPage(this.doc));
  }

  get page(): IndexedPage {
    return (this.indexedPage ??= this.segment.page(this.doc, this.stored));
  }

  get type(): string | undefined {
    return this.segment.keywords('type').firstOf(this.doc) || undefined;
  }

  get signals(): SignalValues {
    return signalValues((name) => this.segment.links?.signal(name)?.[this.doc]);
  }
}

export class SegmentText implements PageText {
  readonly chunks: Chunks;
  private last: { number: number; passage: Passage } | undefined = undefined;

  constructor(
    private readonly stored: StoredPage,
    readonly occurrences: Occurrences[],
    readonly idfs: readonly number[],
  ) {
    this.chunks = stored.chunks;
  }

  get length(): number {
    return this.chunks.partCount;
  }

  passage(number: number): Passage {
    if (this.last?.number !== number) this.last = { number, passage: this.stored.passage(number) };
    return this.last.passage;
  }

  boilerplate(): Passage | undefined {
    return this.stored.passageCount > this.length ? this.stored.passage(this.length) : undefined;
  }
}
