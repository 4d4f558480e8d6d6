import { IntList, SpellingTable } from '../../common/index.js';
import { escapeTerm, PARTS_MARK, placedTerm } from './documents.js';
import { JsonTexts } from './JsonTexts.js';

const NAME_MARK = '#';

/** What knows the words that an inverter's tokens name. */
export interface WordSource {
  termsOf(word: number): string[];
  hasParts(word: number): boolean;
}

/** Numbers the words of a source and their terms from 0 up, and spells each for OpenSearch only once. */
export class WordSpellings {
  /** By word: its terms that have a position, joined by bars. A whole name has none. */
  readonly placed = new JsonTexts();
  /** By term. */
  readonly escaped = new JsonTexts();
  /** The terms of word `w` are those in `wordTerms` from `wordStarts[w]` up to `wordStarts[w + 1]`. */
  readonly wordTerms = new IntList();
  readonly wordStarts = new IntList();
  private readonly words = new Map<number, number>();
  private readonly terms = new SpellingTable();

  constructor(private readonly source: WordSource) {
    this.wordStarts.push(0);
  }

  numberOf(word: number): number {
    return this.words.get(word) ?? this.add(word);
  }

  private add(word: number): number {
    const placed: string[] = [];
    for (const term of this.source.termsOf(word)) {
      const number = this.terms.numberOfText(term);
      if (number === this.escaped.size) this.escaped.add(escapeTerm(term));
      this.wordTerms.push(number);
      if (!term.startsWith(NAME_MARK)) placed.push(placedTerm(term));
    }
    if (this.source.hasParts(word)) placed.push(PARTS_MARK);
    this.wordStarts.push(this.wordTerms.length);
    this.words.set(word, this.placed.size);
    this.placed.add(placed.join('|'));
    return this.placed.size - 1;
  }
}
