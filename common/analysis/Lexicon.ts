import { mixBits } from './hashing.js';
import { termsOf } from './terms.js';
import { MAX_TOKEN_LENGTH } from './Tokenizer.js';

/** Past this many words its owner starts a new lexicon, which bounds its memory. */
const ROOMY_SIZE = 150_000;

/**
 * Numbers the distinct tokens of texts, and analyses each only once. A token that it has seen before costs
 * a hash and a comparison, with no string made.
 */
export class Lexicon {
  /** By term number. */
  readonly terms: string[] = [];
  /** The terms of word `w` are `wordTerms[wordStarts[w]]` up to `wordStarts[w + 1]`; its exact form is first. */
  readonly wordTerms: number[] = [];
  readonly wordStarts: number[] = [0];
  /** By word number: the same for the same spelling in any lexicon. */
  readonly hashes: number[] = [];
  private readonly surfaces: string[] = [];
  private readonly languages: string[] = [];
  private readonly termNumbers = new Map<string, number>();
  private readonly literals = new Map<string, number>();
  private readonly pairs = new Map<number, number>();
  /** Open addressing; each slot holds a word number plus one. */
  private slots = new Int32Array(1 << 12);

  get isFull(): boolean {
    return this.hashes.length > ROOMY_SIZE;
  }

  /** A task that is under way may go on until this is false. */
  get hasRoom(): boolean {
    return this.hashes.length <= ROOMY_SIZE * 2;
  }

  /** The word for `text[start..end)` on a page whose Latin words are stemmed as `latinLanguage`. */
  word(text: string, start: number, end: number, latinLanguage: string): number {
    const length = Math.min(end - start, MAX_TOKEN_LENGTH);
    let hash = 0;
    for (let i = 0; i < length; i++) hash = (Math.imul(hash, 31) + text.charCodeAt(start + i)) | 0;
    hash = mixBits(hash) >>> 2;
    const { slots } = this;
    let slot = hash & (slots.length - 1);
    for (; slots[slot] !== 0; slot = (slot + 1) & (slots.length - 1)) {
      const word = slots[slot] - 1;
      if (this.hashes[word] !== hash || this.languages[word] !== latinLanguage) continue;
      if (spells(this.surfaces[word], text, start, length)) return word;
    }
    const surface = copyOf(text, start, length);
    const word = this.add(termsOf(surface, latinLanguage), surface, latinLanguage, hash);
    slots[slot] = word + 1;
    if (this.hashes.length * 2 > slots.length) this.grow();
    return word;
  }

  /** The word for two unspaced characters in a row. */
  pair(first: number, second: number): number {
    const key = first * 2 ** 26 + second;
    let word = this.pairs.get(key);
    if (word === undefined) {
      word = this.literal(this.exactTermOf(first) + this.exactTermOf(second).slice(1));
      this.pairs.set(key, word);
    }
    return word;
  }

  /** A word that stands for just this term. */
  literal(term: string): number {
    let word = this.literals.get(term);
    if (word === undefined) this.literals.set(term, (word = this.add([term], '', '', 0)));
    return word;
  }

  termsOf(word: number): string[] {
    return this.wordTerms.slice(this.wordStarts[word], this.wordStarts[word + 1]).map((term) => this.terms[term]);
  }

  exactTermOf(word: number): string {
    return this.terms[this.wordTerms[this.wordStarts[word]]];
  }

  private add(terms: string[], surface: string, language: string, hash: number): number {
    for (const term of terms) {
      let number = this.termNumbers.get(term);
      if (number === undefined) this.termNumbers.set(term, (number = this.terms.push(term) - 1));
      this.wordTerms.push(number);
    }
    this.wordStarts.push(this.wordTerms.length);
    this.surfaces.push(surface);
    this.languages.push(language);
    return this.hashes.push(hash) - 1;
  }

  private grow(): void {
    const slots = new Int32Array(2 ** Math.ceil(Math.log2(this.hashes.length * 3)));
    this.hashes.forEach((hash, word) => {
      if (this.surfaces[word] === '') return;
      let slot = hash & (slots.length - 1);
      while (slots[slot] !== 0) slot = (slot + 1) & (slots.length - 1);
      slots[slot] = word + 1;
    });
    this.slots = slots;
  }
}

function spells(surface: string, text: string, start: number, length: number): boolean {
  if (surface.length !== length) return false;
  for (let i = 0; i < length; i++) {
    if (surface.charCodeAt(i) !== text.charCodeAt(start + i)) return false;
  }
  return true;
}

/** A slice would keep the whole text alive. */
function copyOf(text: string, start: number, length: number): string {
  const codes: number[] = [];
  for (let i = 0; i < length; i++) codes.push(text.charCodeAt(start + i));
  return String.fromCharCode(...codes);
}
