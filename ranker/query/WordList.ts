import { foldCase, wordParts } from '../../common/index.js';
import type { IndexQuery, ScoredWord } from '../retrieval/SearchIndex.js';
import type { Weights } from '../scoring/weights.js';
import { isIdeograph, isPrefixWord, pairsOf, unitsOf } from './itemMatches.js';
import type { Item, QueryWord } from './parseQuery.js';

/** Words past this many distinct ones do not count towards the score. */
const MAX_WORDS = 200;
/** Variants leave the rest of that room to words that were typed. */
const MAX_WORDS_WITH_VARIANTS = 60;
/** Words still count as neighbours across this many ignored ones. */
const MAX_IGNORED_BETWEEN = 2;

/** Gathers the words that order the results, with their weights, and notes which stand side by side. */
export class WordList {
  readonly words: ScoredWord[] = [];
  readonly neighbours: IndexQuery['neighbours'] = [];
  readonly unscored: string[] = [];
  private readonly numbers = new Map<string, number>();
  private previous?: number;
  private distance = 1;

  constructor(
    private readonly weights: Weights['query'],
    private readonly isPartial: boolean,
    private readonly isStopWord: (word: QueryWord) => boolean,
  ) {}

  /** Only partial matching goes without stop words. */
  readonly isIgnored = (word: QueryWord): boolean => this.isPartial && this.isStopWord(word);

  addItem(item: Item, weight = item.isValue ? this.weights.messageValue / Math.sqrt(item.words.length) : 1): void {
    const { identifierPart } = this.weights;
    const ideographPair = this.isPartial ? this.weights.chancePair : this.weights.ideographPair;
    for (const unit of unitsOf(item)) {
      const [word] = unit;
      if (word.isUnspaced) {
        for (const each of unit) if (item.isPhrase || !this.isIgnored(each)) this.add(each.form, weight, 'characters');
        for (const pair of pairsOf(unit))
          this.add(pair, weight * (isIdeograph(pair) ? ideographPair : 1), 'characters');
        this.addVariants(word, weight);
        this.endSequence();
      } else if (!item.isPhrase && this.isIgnored(word)) {
        if (++this.distance > MAX_IGNORED_BETWEEN + 1) this.endSequence();
      } else {
        const isPrefix = isPrefixWord(item, word);
        const number = this.add(word.text, weight, isPrefix ? 'prefix' : 'word');
        if (number !== undefined && !isPrefix && this.isStopWord(word)) this.words[number].isStopWord = true;
        this.follow(number);
        const parts = isPrefix || item.isPhrase ? [] : wordParts(word.text);
        const telling = parts.length > 1 ? parts.filter((part) => part.length > 1) : [];
        for (const part of telling) this.add(part, weight * identifierPart, 'word');
        if (word.isAcronym && this.previous !== undefined) this.words[this.previous].isAcronym = true;
        this.addVariants(word, weight);
      }
    }
  }

  /** The next word is no neighbour of the last. */
  endSequence(): void {
    this.previous = undefined;
    this.distance = 1;
  }

  private addVariants({ text, variants }: QueryWord, weight: number): void {
    if (!variants) return;
    const standsFor = this.numbers.get(foldCase(text));
    for (const { words } of variants) {
      let previous: number | undefined;
      for (const { word, weight: share, kind } of words) {
        if (this.numbers.has(word) || this.words.length >= MAX_WORDS_WITH_VARIANTS) continue;
        const number = this.words.push({ word, weight: weight * share, kind, standsFor }) - 1;
        this.numbers.set(word, number);
        if (previous !== undefined && kind === 'word') this.neighbours.push([previous, number, 1]);
        previous = number;
      }
    }
  }

  private add(text: string, weight: number, kind: ScoredWord['kind']): number | undefined {
    const word = foldCase(text);
    const key = kind === 'prefix' ? `${word}*` : word;
    const known = this.numbers.get(key);
    if (known !== undefined) {
      const entry = this.words[known];
      this.words[known] =
        entry.standsFor === undefined ? { ...entry, weight: entry.weight + weight } : { word, weight, kind };
      return known;
    }
    if (this.words.length === MAX_WORDS) {
      if (!this.unscored.includes(word)) this.unscored.push(word);
      return undefined;
    }
    this.numbers.set(key, this.words.length);
    return this.words.push({ word, weight, kind }) - 1;
  }

  private follow(number: number | undefined): void {
    const { previous, neighbours } = this;
    const isNew = !neighbours.some(([first, second]) => first === previous && second === number);
    if (previous !== undefined && number !== undefined && isNew && neighbours.length < MAX_WORDS) {
      neighbours.push([previous, number, this.distance]);
    }
    this.previous = number;
    this.distance = 1;
  }
}
