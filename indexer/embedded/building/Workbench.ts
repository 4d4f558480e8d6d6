import { IntList, Lexicon } from '../../../common/index.js';

/** What a thread keeps from one task to the next: it stems each word once, and fresh memory is slow to fill. */
export class Workbench {
  readonly lexicon = new Lexicon();
  readonly tokens = new IntList();
  readonly occurrences = new IntList();
}
