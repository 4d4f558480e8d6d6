import { foldAccents, foldCase } from './folding.js';
import { IntList } from './IntList.js';
import { SpellingTable } from './SpellingTable.js';
import { PLAIN_WORD } from './stemmers.js';
import { exactTerm, looseTerms } from './terms.js';
import { MAX_TOKEN_LENGTH, type Tokenizer } from './Tokenizer.js';
import { wordParts } from './wordParts.js';

/** Past this many words its owner has it start afresh, which bounds its memory. */
const ROOMY_SIZE = 600_000;
const SHORT_WORD_BITS = 16;
const LITERAL_TAG = 0;
const FIRST_LANGUAGE_TAG = 0x100;

/**
 * Numbers the distinct tokens of texts, and analyses each only once. A token that it has seen before costs
 * a comparison, with no string made.
 *
 * A token's terms are its exact form, its stems, and the stems of its parts. The indexer's kernel gives the same.
 */
export class Lexicon {
  readonly terms = new SpellingTable();
  /** The terms of word `w` are those in `wordTerms` from `wordStarts[w]` up to `wordStarts[w + 1]`. Its form is first. */
  readonly wordTerms = new IntList();
  readonly wordStarts = new IntList();
  private readonly spellings = new SpellingTable();
  /** The word of each spelling. */
  private readonly words = new IntList();
  /** The short tokens that were seen lately, in four numbers each: their three, and their word with their language. */
  private readonly shortWords = new Int32Array(4 << SHORT_WORD_BITS);
  private readonly languages: string[] = [];
  private language = '';
  private languageNumber = 0;

  constructor(private readonly roomySize = ROOMY_SIZE) {
    this.wordStarts.push(0);
  }

  get size(): number {
    return this.wordStarts.length - 1;
  }

  /** Forgets every word if there are too many, and says whether it did. It keeps its memory, which is then steady. */
  makeRoom(): boolean {
    if (this.size <= this.roomySize) return false;
    for (const table of [this.terms, this.spellings]) table.clear();
    this.wordTerms.length = this.words.length = 0;
    this.wordStarts.length = 1;
    this.shortWords.fill(0);
    return true;
  }

  /** The word for the tokenizer's current token, on a page whose Latin words are stemmed as `latinLanguage`. */
  word(token: Tokenizer, latinLanguage: string): number {
    const { low, middle, high } = token;
    if (latinLanguage !== this.language) this.turnTo(latinLanguage);
    if (low === 0) return this.lookUp(token);
    const { shortWords, languageNumber } = this;
    const hash = Math.imul(
      Math.imul(Math.imul(high + languageNumber, 0x27d4eb2f) ^ middle, 0x9e3779b1) ^ low,
      0x85ebca6b,
    );
    const slot = (hash >>> (32 - SHORT_WORD_BITS)) << 2;
    const differs =
      (shortWords[slot] ^ low) |
      (shortWords[slot + 1] ^ middle) |
      (shortWords[slot + 2] ^ high) |
      ((shortWords[slot + 3] & 0xff) ^ languageNumber);
    if (differs !== 0) {
      shortWords[slot + 3] = (this.lookUp(token) << 8) | languageNumber;
      shortWords[slot] = low;
      shortWords[slot + 1] = middle;
      shortWords[slot + 2] = high;
    }
    return shortWords[slot + 3] >>> 8;
  }

  /** A word that stands for just this term. */
  literal(term: string): number {
    const spelling = this.spellings.numberOfText(term, LITERAL_TAG);
    return spelling < this.words.length ? this.words.values[spelling] : this.addLiteral(term);
  }

  /** Their numbers in `terms`. */
  termsOf(word: number): Int32Array {
    return this.wordTerms.values.slice(this.wordStarts.values[word], this.wordStarts.values[word + 1]);
  }

  /** Its first term. */
  formOf(word: number): number {
    return this.wordTerms.values[this.wordStarts.values[word]];
  }

  exactTermOf(word: number): string {
    return this.terms.textOf(this.formOf(word));
  }

  private turnTo(language: string): void {
    if (!this.languages.includes(language)) this.languages.push(language);
    this.language = language;
    this.languageNumber = this.languages.indexOf(language);
  }

  private get languageTag(): number {
    return FIRST_LANGUAGE_TAG + this.languageNumber;
  }

  private lookUp({ units, start, end }: Tokenizer): number {
    const known = Math.min(end, start + MAX_TOKEN_LENGTH);
    const spelling = this.spellings.numberOf(units, start, known, this.languageTag);
    return spelling < this.words.length ? this.words.values[spelling] : this.learn(spelling);
  }

  private learn(spelling: number): number {
    // Its parts may become words first.
    this.words.push(-1);
    const surface = this.spellings.textOf(spelling);
    // Most words need neither folding nor splitting.
    const isPlain = PLAIN_WORD.test(surface);
    const folded = isPlain ? surface : foldCase(surface);
    const form = isPlain ? surface : foldAccents(folded);
    const stems = isPlain ? this.termNumbers(form) : this.looseNumbers(form);
    const terms = [this.terms.numberOfText(exactTerm(form)), ...stems];
    if (folded !== form) terms.push(...this.looseNumbers(folded));
    const parts = isPlain ? [] : wordParts(surface);
    for (const part of parts) terms.push(...this.looseNumbers(foldCase(part)));

    terms.forEach((term, at) => terms.indexOf(term) === at && this.wordTerms.push(term));
    return (this.words.values[spelling] = this.endWord());
  }

  /** Stemming is slow, so a plain spelling goes by way of its own word. */
  private looseNumbers(folded: string): number[] {
    if (!PLAIN_WORD.test(folded)) return this.termNumbers(folded);
    const spelling = this.spellings.numberOfText(folded, this.languageTag);
    const word = spelling < this.words.length ? this.words.values[spelling] : this.learn(spelling);
    return [this.wordTerms.values[this.wordStarts.values[word + 1] - 1]];
  }

  private termNumbers(folded: string): number[] {
    return looseTerms(folded, this.language).map((term) => this.terms.numberOfText(term));
  }

  private addLiteral(term: string): number {
    this.wordTerms.push(this.terms.numberOfText(term));
    this.words.push(this.size);
    return this.endWord();
  }

  private endWord(): number {
    this.wordStarts.push(this.wordTerms.length);
    return this.size - 1;
  }
}
