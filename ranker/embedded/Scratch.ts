import { IntList } from '../../common/index.js';
import { Arena } from '../../indexer/index.js';

const KEPT_LISTS = 32;

/** The working memory of searches, which are synchronous and so can share it. */
export class Scratch {
  /** For what lasts as long as a search: postings and bitmaps. */
  readonly lasting = new Arena<Int32Array>(Int32Array);
  /** For what lasts for one step, such as scoring a set of candidates. */
  readonly numbers = new Arena<Int32Array>(Int32Array);
  readonly fractions = new Arena<Float64Array>(Float64Array);
  private readonly lists: IntList[] = [];
  private lentLists = 0;
  private zeroed = new Float64Array(0);

  /** A number for each document. They are all 0, and whoever sets one must put it back. */
  byDocument(size: number): Float64Array {
    return size <= this.zeroed.length ? this.zeroed : (this.zeroed = new Float64Array(size));
  }

  /** For the places of one word, as long as the search lasts. */
  list(): IntList {
    return this.lentLists < KEPT_LISTS ? (this.lists[this.lentLists++] ??= new IntList()) : new IntList();
  }

  startSearch(): void {
    this.lasting.reset();
    this.lentLists = 0;
  }

  startStep(): void {
    this.numbers.reset();
    this.fractions.reset();
  }
}
