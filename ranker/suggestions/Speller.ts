import { isPrefixWord } from '../query/itemMatches.js';
import { type ParsedQuery, type QueryWord, wordsOf } from '../query/parseQuery.js';
import { isStopForm } from '../query/stopWords.js';
import { type SearchContext, selection } from '../context/SearchContext.js';

/** So few pages may all share the searcher's misspelling. */
export const FEW_MATCHES = 2;

const LEAST_LENGTH = 3;
/** A shorter word is near too many others to be doubted while it finds something. */
const LEAST_UNWRITTEN_LENGTH = 6;
const MAX_LENGTH = 64;
const TWO_EDITS_LENGTH = 8;
const MAX_CORRECTED_WORDS = 4;
const CANDIDATES = 8;
/** A word that the index has is doubted only for one that this many times more pages have. */
const DOUBT_RATIO = 10;
const COUNTED_RESULTS = 200;
const COMPOUND = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+['’‐‑-][\p{L}\p{N}]+/gu;

/** Respells a query with the index's own words. */
export class Speller {
  constructor(private readonly context: SearchContext) {}

  /** For a query that finds nothing. */
  async correct(text: string): Promise<string | undefined> {
    return (await this.replaceUnknownWords(text, false)) ?? this.replaceRareWord(text);
  }

  /** Replaces the words that no page has. Undefined if there are none, or nothing is near them. */
  async replaceUnknownWords(text: string, withPhrases: boolean): Promise<string | undefined> {
    const unknown: QueryWord[] = [];
    for (const word of correctableWords(this.context.parse(text), withPhrases)) {
      if (unknown.length < MAX_CORRECTED_WORDS && !(await this.context.knows(word.text))) unknown.push(word);
    }
    let corrected = text;
    // From the right, so that the places of the other words hold.
    for (const word of unknown.reverse()) {
      const choices = (await this.candidatesFor(word)).map((form) => replaced(corrected, word, form));
      corrected = (await this.withMostResults(choices)) ?? choices[0] ?? corrected;
    }
    return corrected === text ? undefined : corrected;
  }

  /** For a short query that finds little though each word exists: a slip may have made a rare word of a common one. */
  async replaceRareWord(text: string, mostPages = Infinity): Promise<string | undefined> {
    const { index, access } = this.context;
    const choices: string[] = [];
    for (const word of correctableWords(this.context.parse(text), false).slice(0, MAX_CORRECTED_WORDS)) {
      const [own] = await index.wordsNear(word.form, 0, 1, access);
      const near = own && own.pages <= mostPages ? await index.wordsNear(word.form, 1, CANDIDATES, access) : [];
      choices.push(
        ...near
          .filter(({ form, pages }) => !isStopForm(form) && pages >= own.pages * DOUBT_RATIO)
          .map(({ form }) => replaced(text, word, form)),
      );
    }
    return this.withMostResults(choices);
  }

  /** A slip can have the stem of another word, and so find something. It is doubted if a near word finds more than `found`. */
  async replaceUnwrittenWord(text: string, found: number): Promise<string | undefined> {
    if (found >= COUNTED_RESULTS) return undefined;
    const { index, access } = this.context;
    const choices: string[] = [];
    for (const word of correctableWords(this.context.parse(text), false).slice(0, MAX_CORRECTED_WORDS)) {
      if (word.form.length < LEAST_UNWRITTEN_LENGTH || (await index.wordsNear(word.form, 0, 1, access)).length > 0)
        continue;
      const near = await index.wordsNear(word.form, 1, CANDIDATES, access);
      choices.push(...near.map(({ form }) => replaced(text, word, form)));
    }
    return this.withMostResults(choices, found);
  }

  private async candidatesFor({ form }: QueryWord): Promise<string[]> {
    const { index, access } = this.context;
    const near = async (edits: number): Promise<string[]> => {
      const words = await index.wordsNear(form, edits, CANDIDATES, access);
      return Promise.all(
        words.filter((word) => !isStopForm(word.form)).map((word) => this.context.spellingOf(word.form)),
      );
    };
    const splits = await this.splitsOf(form);
    const joined = (await Promise.all(splits.map((forms) => this.joinedSpellingOf(forms)))).flat();
    if (joined.length > 0) return joined;
    let candidates = await near(1);
    if (candidates.length === 0) {
      candidates = splits.filter((forms) => forms.every(({ length }) => length > 1)).map((forms) => forms.join(' '));
    }
    return candidates.length === 0 && form.length >= TWO_EDITS_LENGTH ? near(2) : candidates;
  }

  /** The ways to cut a word in two that some page has side by side. */
  private async splitsOf(form: string): Promise<string[][]> {
    const splits: string[][] = [];
    for (let at = 1; at < form.length; at++) {
      const forms = [form.slice(0, at), form.slice(at)];
      if (await this.context.has({ kind: 'phrase', forms })) splits.push(forms);
    }
    return splits;
  }

  /** The two words with the apostrophe or hyphen that a page puts between them, if one does. */
  private async joinedSpellingOf(forms: string[]): Promise<string[]> {
    const texts = await this.context.textsOf(selection({ kind: 'phrase', forms }));
    const compounds = texts.flatMap((text) => text.match(COMPOUND) ?? []);
    const spelling = compounds.find(
      (each) =>
        wordsOf(each)
          .map(({ form }) => form)
          .join() === forms.join(),
    );
    return spelling === undefined ? [] : [spelling.toLowerCase()];
  }

  /** The first of the queries that finds the most pages with all its words; undefined if none finds more than `toBeat`. */
  private async withMostResults(queries: string[], toBeat = 0): Promise<string | undefined> {
    let best: string | undefined;
    let most = toBeat;
    for (const query of queries) {
      const count = await this.context.count(query, COUNTED_RESULTS);
      if (count > most) [best, most] = [query, count];
    }
    return best;
  }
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
