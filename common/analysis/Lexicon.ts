import { mixBits } from './hashing.js';
import { termsOf } from './terms.js';
import { MAX_TOKEN_LENGTH, type Tokenizer } from './Tokenizer.js';

/** Past this many words its owner starts a new lexicon, which bounds its memory. */
const ROOMY_SIZE = 250_000;
const SLOT = 4;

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
  private readonly termNumbers = new Map<string, number>();
  private readonly literals = new Map<string, number>();
  private readonly pairs = new Map<number, number>();
  /** Open addressing, with SLOT numbers each: a hash, a word number plus one, and where its spelling starts and ends. */
  private slots = new Int32Array(SLOT << 10);
  /** The code units of every word, each after one for its language. Flat arrays keep a look-up to two cache misses. */
  private spellings = new Uint16Array(1 << 12);
  private spellingsEnd = 0;

  get isFull(): boolean {
    return this.hashes.length > ROOMY_SIZE;
  }

  /** A task that is under way may go on until this is false. */
  get hasRoom(): boolean {
    return this.hashes.length <= ROOMY_SIZE * 2;
  }

  /** The word for the tokenizer's current token, on a page whose Latin words are stemmed as `latinLanguage`. */
  word({ units, start, end }: Tokenizer, latinLanguage: string): number {
    const length = Math.min(end - start, MAX_TOKEN_LENGTH);
    let hash = 0;
    for (let i = 0; i < length; i++) hash = (Math.imul(hash, 31) + units[start + i]) | 0;
    hash = mixBits(hash) >>> 4;
    const { slots, spellings } = this;
    const mask = slots.length - 1;
    const language = languageCode(latinLanguage);
    let slot = (hash * SLOT) & mask;
    for (; slots[slot + 1] !== 0; slot = (slot + SLOT) & mask) {
      const from = slots[slot + 2];
      if (slots[slot] !== hash || slots[slot + 3] - from !== length || spellings[from - 1] !== language) continue;
      let same = 0;
      while (same < length && spellings[from + same] === units[start + same]) same++;
      if (same === length) return slots[slot + 1] - 1;
    }
    const from = this.spell(units, start, length, language);
    // Not a slice of the text, which would keep all of it alive.
    const surface = String.fromCharCode.apply(
      null,
      this.spellings.subarray(from, from + length) as unknown as number[],
    );
    const word = this.add(termsOf(surface, latinLanguage), hash);
    slots.set([hash, word + 1, from, from + length], slot);
    if (this.hashes.length * SLOT * 2 > slots.length) this.grow();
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
    if (word === undefined) this.literals.set(term, (word = this.add([term], 0)));
    return word;
  }

  termsOf(word: number): string[] {
    return this.wordTerms.slice(this.wordStarts[word], this.wordStarts[word + 1]).map((term) => this.terms[term]);
  }

  numberOf(term: string): number {
    return this.termNumbers.get(term) as number;
  }

  exactTermOf(word: number): string {
    return this.terms[this.wordTerms[this.wordStarts[word]]];
  }

  private add(terms: string[], hash: number): number {
    for (const term of terms) {
      let number = this.termNumbers.get(term);
      if (number === undefined) this.termNumbers.set(term, (number = this.terms.push(term) - 1));
      this.wordTerms.push(number);
    }
    this.wordStarts.push(this.wordTerms.length);
    return this.hashes.push(hash) - 1;
  }

  private spell(units: Uint16Array, start: number, length: number, language: number): number {
    if (this.spellingsEnd + length + 1 > this.spellings.length) {
      const larger = new Uint16Array(this.spellings.length * 2);
      larger.set(this.spellings);
      this.spellings = larger;
    }
    this.spellings[this.spellingsEnd++] = language;
    for (let i = 0; i < length; i++) this.spellings[this.spellingsEnd++] = units[start + i];
    return this.spellingsEnd - length;
  }

  private grow(): void {
    const old = this.slots;
    const slots = new Int32Array(SLOT * 2 ** Math.ceil(Math.log2(this.hashes.length * 3)));
    const mask = slots.length - 1;
    for (let from = 0; from < old.length; from += SLOT) {
      if (old[from + 1] === 0) continue;
      let slot = (old[from] * SLOT) & mask;
      while (slots[slot + 1] !== 0) slot = (slot + SLOT) & mask;
      for (let i = 0; i < SLOT; i++) slots[slot + i] = old[from + i];
    }
    this.slots = slots;
  }
}

/** The stemming languages all have names of two letters. */
function languageCode(language: string): number {
  return (language.charCodeAt(0) << 8) | language.charCodeAt(1);
}
