import { looseTerms } from '../../common/index.js';
import { type Item, wordsOf } from './parseQuery.js';

/** The words that an owner has declared to mean the same. An entry may have several words. */
export class Synonyms {
  /** From the stems of an entry to the other entries of its groups. */
  private readonly alternatives = new Map<string, Item[]>();
  private longest = 0;

  constructor(groups: readonly (readonly string[])[] = []) {
    for (const group of groups) {
      const items = group.map((text) => ({ text, words: wordsOf(text) })).filter(({ words }) => words.length > 0);
      for (const item of items) {
        const key = keyOf([item]);
        const others = items.filter((other) => other !== item);
        this.alternatives.set(key, [...(this.alternatives.get(key) ?? []), ...others]);
        this.longest = Math.max(this.longest, item.words.length);
      }
    }
  }

  /** The longest run of plain items from `start` that is an entry: how many they are, and what else may stand for them. */
  at(items: readonly (Item | undefined)[], start: number): { length: number; alternatives: Item[] } | undefined {
    for (let length = Math.min(this.longest, items.length - start); length > 0; length--) {
      const run = items.slice(start, start + length);
      const alternatives = run.every((item) => item !== undefined) ? this.alternatives.get(keyOf(run)) : undefined;
      if (alternatives) return { length, alternatives };
    }
    return undefined;
  }
}

function keyOf(items: readonly Item[]): string {
  return items.flatMap(({ words }) => words.map(({ text }) => looseTerms(text, 'en')[0])).join(' ');
}
