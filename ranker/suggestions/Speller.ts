import { isEnglish } from '../../common/index.js';
import type { SearchContext } from '../context/SearchContext.js';
import { isPrefixWord } from '../query/itemMatches.js';
import { type ParsedQuery, type QueryWord, wordsOf } from '../query/parseQuery.js';
import { isStopForm } from '../query/stopWords.js';
import { englishSpellings } from '../variants/regional.js';
import { withVariants } from '../variants/withVariants.js';
import { CANDIDATES, candidatesFor } from './candidates.js';

/** So few pages may all share the searcher's misspelling. */
export const FEW_MATCHES = 2;

const LEAST_LENGTH = 3;
/** A shorter word is near too many others to be doubted while it finds something. */
const LEAST_UNWRITTEN_LENGTH = 6;
const MAX_LENGTH = 64;
const MAX_CORRECTED_WORDS = 4;
/** A word that the index has is doubted only for one that this many times more pages have. */
const DOUBT_RATIO = 10;
const COUNTED_RESULTS = 200;
/** A word of the dictionary gives way only to one that this many pages have beside the query's next or last word. */
const PHRASE_PAGES = 3;

/** A query with one word replaced, and what speaks for it. */
interface Choice {
  spelling: string;
  query: string;
  /** How many pages have all its words, and how many have the new word beside a neighbour. */
  results: number;
  phrases: number;
}

/** Respells a query with the index's own words, by which of them occur together. */
export class Speller {
  constructor(private readonly context: SearchContext) {}

  /** For a query that finds nothing. */
  async correct(text: string): Promise<string | undefined> {
    const respelled = await this.replaceUnknownWords(text, false, true);
    const found = respelled === undefined ? 0 : await this.context.count(respelled, FEW_MATCHES + 1);
    // What is left may be just as wrong, though a page or two has it.
    const mayBeWrong = found <= FEW_MATCHES && (respelled === undefined || wordsOf(respelled).length > 1);
    const better = mayBeWrong
      ? await this.replaceRareWord(respelled ?? text, found > 0 ? FEW_MATCHES : Infinity, found, text)
      : undefined;
    const correction = better ?? respelled;
    if (correction !== undefined) await withVariants(correction, this.context, false);
    return correction;
  }

  /** Replaces the words that no page has. Undefined if there are none, or nothing fits. What is done `unasked` needs more evidence. */
  async replaceUnknownWords(text: string, withPhrases: boolean, unasked = false): Promise<string | undefined> {
    const { context } = this;
    const unknown: QueryWord[] = [];
    for (const word of correctableWords(context.parse(text), withPhrases)) {
      if (unknown.length < MAX_CORRECTED_WORDS && !(await context.knows(word.text))) unknown.push(word);
    }
    let corrected = text;
    // Each word is judged with those that are right so far, and from the right, so that the places of the others hold.
    let known = unknown.reduce((rest, word) => replaced(rest, word, ' '.repeat(word.end - word.start)), text);
    for (const word of unknown.reverse()) {
      const variants = word.variants?.filter(({ match }) => match) ?? [];
      if (variants.some(({ completion }) => !completion)) continue;
      const { spellings, keepsLetters } = await candidatesFor(word.form, context);
      const choices = await this.weigh(known, word, spellings);
      const best = bestOf(keepsLetters ? choices : choices.filter((choice) => this.mayReplace(word, choice, unasked)));
      // A word that starts longer ones is taken for a slip only if that finds something.
      if (!best || (variants.length > 0 && best.results === 0)) continue;
      corrected = replaced(corrected, word, best.spelling);
      known = best.query;
    }
    return corrected === text ? undefined : corrected;
  }

  /**
   * For a short query that finds little though each word exists: a slip may have made a rare word of a common one.
   * `asked` is given when the answer will be searched for unasked.
   */
  async replaceRareWord(text: string, mostPages = Infinity, toBeat = 0, asked?: string): Promise<string | undefined> {
    const { index, access } = this.context;
    const typed = asked === undefined ? undefined : wordsOf(asked).map(({ form }) => form);
    const choices: Choice[] = [];
    for (const word of correctableWords(this.context.parse(text), false).slice(0, MAX_CORRECTED_WORDS)) {
      if (typed && !typed.includes(word.form)) continue;
      const [own] = await index.wordsNear(word.form, 0, 1, access);
      const near = own && own.pages <= mostPages ? await index.wordsNear(word.form, 1, CANDIDATES, access) : [];
      const commoner = near.filter(({ form, pages }) => !isStopForm(form) && pages >= own.pages * DOUBT_RATIO);
      const slips = await this.weigh(
        text,
        word,
        commoner.map(({ form }) => form),
      );
      // A rare word that stands beside its neighbour in a page was meant.
      const isMeant = typed && slips.length > 0 && (await this.weigh(text, word, [word.text]))[0].phrases > 0;
      if (!isMeant) choices.push(...slips.filter((choice) => !typed || this.mayReplace(word, choice, true)));
      if (typed && text !== asked) choices.push(...(await this.weigh(text, word, englishSpellings(word.form))));
    }
    return bestOf(choices.filter(({ results }) => results > toBeat))?.query;
  }

  /** A slip can have the stem of another word, and so find something. It is doubted if a near word finds more than `found`. */
  async replaceUnwrittenWord(text: string, found: number): Promise<string | undefined> {
    if (found >= COUNTED_RESULTS) return undefined;
    const { index, access } = this.context;
    const choices: Choice[] = [];
    for (const word of correctableWords(this.context.parse(text), false).slice(0, MAX_CORRECTED_WORDS)) {
      if (word.form.length < LEAST_UNWRITTEN_LENGTH || (await index.wordsNear(word.form, 0, 1, access)).length > 0)
        continue;
      const near = await index.wordsNear(word.form, 1, CANDIDATES, access);
      const slips = await this.weigh(
        text,
        word,
        near.map(({ form }) => form),
      );
      choices.push(...slips.filter((choice) => this.mayReplace(word, choice, false)));
    }
    return bestOf(choices.filter(({ results }) => results > found))?.query;
  }

  /** A real word is likelier to be one that the site lacks than a slip. Only English has a dictionary to tell. */
  private mayReplace({ form }: QueryWord, { query, results, phrases }: Choice, unasked: boolean): boolean {
    const { languages } = this.context.index;
    const hasEnglish = languages.includes('en') || languages.every((language) => language === '');
    if (!hasEnglish || !isEnglish(form)) return !unasked || results > 0 || hasEnglish;
    const isAlone = wordsOf(query).filter((word) => !isStopForm(word.form)).length === 1;
    return phrases >= PHRASE_PAGES || (isAlone && !unasked && results >= PHRASE_PAGES);
  }

  private async weigh(text: string, word: QueryWord, spellings: string[]): Promise<Choice[]> {
    const { context } = this;
    const words = context
      .parseAsTyped(text)
      .clauses.flat()
      .flatMap((item) => item.words);
    const before = upToSubject(words.filter(({ end }) => end <= word.start).reverse()).reverse();
    const after = upToSubject(words.filter(({ start }) => start >= word.end));
    const choices: Choice[] = [];
    for (const spelling of spellings) {
      const query = replaced(text, word, spelling);
      const own = wordsOf(spelling).map((each) => each.text);
      const runs = [
        [...before, ...own],
        [...own, ...after],
      ].filter(({ length }) => length > own.length);
      const together = { kind: 'any' as const, of: runs.map((run) => ({ kind: 'sequence' as const, words: run })) };
      const phrases = runs.length > 0 ? await context.countMatches(together, COUNTED_RESULTS) : 0;
      choices.push({ spelling, query, phrases, results: await context.count(query, COUNTED_RESULTS) });
    }
    return choices;
  }
}

/** The words up to the first that is no stop word, or none. */
function upToSubject(words: QueryWord[]): string[] {
  return words.slice(0, words.findIndex(({ form }) => !isStopForm(form)) + 1).map(({ text }) => text);
}

/** Words that stand side by side outweigh those that only share pages. Of equals, the first is best. */
function bestOf(choices: Choice[]): Choice | undefined {
  const hasResults = ({ results }: Choice): number => Math.sign(results);
  return choices
    .toSorted((a, b) => hasResults(b) - hasResults(a) || b.phrases - a.phrases || b.results - a.results)
    .at(0);
}

/** Numbers and versions are left alone, since a near one is another one. So are stop words, which are near everything. */
function correctableWords({ clauses }: ParsedQuery, withPhrases: boolean): QueryWord[] {
  return clauses
    .flat()
    .filter(({ field, isPhrase }) => field !== 'url' && (withPhrases || !isPhrase))
    .flatMap((item) => item.words.filter((word) => !isPrefixWord(item, word) && !isStopForm(word.form)))
    .filter(({ form }) => form.length >= LEAST_LENGTH && form.length <= MAX_LENGTH && /\p{L}.*\p{L}/u.test(form));
}

function replaced(text: string, { start, end }: QueryWord, spelling: string): string {
  return text.slice(0, start) + spelling + text.slice(end);
}
