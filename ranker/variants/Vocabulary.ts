import { foldWord } from '../../common/index.js';
import { allOf, anyOf } from '../query/itemMatches.js';
import type { Access, KnownWord, Match, SearchIndex } from '../retrieval/SearchIndex.js';

/** Variants are remembered for later requests, so they are looked for with a budget of their own. */
const BUDGET = 2_000_000;

export const inLanguages = (match: Match, languages: readonly string[]): Match =>
  allOf([match, anyOf(languages.map((filter) => ({ kind: 'keyword', name: 'language', filter })))]);

/** What the pages that may be seen have of words. Counts that are asked for together go to the index together. */
export class Vocabulary {
  private readonly access: Access;
  private batch?: { matches: Match[]; counts: Promise<number[]> };

  constructor(
    private readonly index: SearchIndex,
    seesPrivate: boolean,
  ) {
    this.access = { seesPrivate, budget: { left: BUDGET } };
  }

  /** Its answers may since have been too low. */
  get isSpent(): boolean {
    return this.access.budget.left <= 0;
  }

  get languages(): readonly string[] {
    return this.index.languages;
  }

  /** Those of these languages that some page is in. */
  languagesAmong(languages: readonly string[]): string[] {
    return this.index.languages.filter((language) => languages.includes(language));
  }

  async allPages(): Promise<number> {
    return (await this.index.size(this.access.seesPrivate)).pages;
  }

  async pages(match: Match): Promise<number> {
    const { matches, counts } = (this.batch ??= this.startBatch());
    const at = matches.push(match) - 1;
    return (await counts)[at];
  }

  /** In any of its forms. */
  pagesWithWord(word: string): Promise<number> {
    return this.pages({ kind: 'word', word });
  }

  pagesWithForm(word: string): Promise<number> {
    return this.pages({ kind: 'phrase', forms: [foldWord(word)] });
  }

  wordsStartingWith(prefix: string, limit: number): Promise<KnownWord[]> {
    return this.index.wordsStartingWith(prefix, limit, this.access);
  }

  /** Within one edit. */
  wordsNear(form: string, limit: number): Promise<KnownWord[]> {
    return this.index.wordsNear(form, 1, limit, this.access);
  }

  wordsContaining(part: string, limit: number): Promise<KnownWord[]> {
    return this.index.wordsContaining(part, limit, this.access);
  }

  private startBatch(): NonNullable<Vocabulary['batch']> {
    const matches: Match[] = [];
    // A tick that is asked for from a promise job comes after all those jobs that are ready.
    const gathered = new Promise<void>((resolve) => queueMicrotask(() => process.nextTick(resolve)));
    const counts = gathered.then(() => {
      this.batch = undefined;
      return this.index.countPages(matches, this.access);
    });
    return { matches, counts };
  }
}

/** The things whose count is above 0. */
export async function thoseFound<Thing>(things: Thing[], count: (thing: Thing) => Promise<number>): Promise<Thing[]> {
  const counts = await Promise.all(things.map(count));
  return things.filter((_, at) => counts[at] > 0);
}
