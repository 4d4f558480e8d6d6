import { type SearchContext, selection } from '../context/SearchContext.js';
import { wordsOf } from '../query/parseQuery.js';
import { isStopForm } from '../query/stopWords.js';
import { mayJoin } from '../variants/boundaries.js';

export const CANDIDATES = 8;
const TWO_EDITS_LENGTH = 8;
const COMPOUND = /(?<![\p{L}\p{N}])[\p{L}\p{N}]+['’‐‑-][\p{L}\p{N}]+/gu;

export interface Candidates {
  /** The commonest first. */
  spellings: string[];
  /** They only add a space, hyphen or apostrophe, and so are no other word. */
  keepsLetters: boolean;
}

/** What may have been meant by a word that no page has. A lost space is likelier than a wrong letter, if both halves are words. */
export async function candidatesFor(form: string, context: SearchContext): Promise<Candidates> {
  const { index, access } = context;
  const near = async (edits: number): Promise<string[]> => {
    const words = await index.wordsNear(form, edits, CANDIDATES, access);
    return Promise.all(words.filter((word) => !isStopForm(word.form)).map((word) => context.spellingOf(word.form)));
  };
  const splits = await splitsOf(form, context);
  const joined = (await Promise.all(splits.map((halves) => joinedSpellingOf(halves, context)))).flat();
  const sure = joined.length > 0 ? joined : await wordPairsOf(form, context);
  if (sure.length > 0) return { spellings: sure, keepsLetters: true };
  const slips = await near(1);
  if (slips.length > 0) return { spellings: slips, keepsLetters: false };
  const doubtful = splits
    .filter((halves) => halves.every(({ length }) => length > 1))
    .map((halves) => halves.join(' '));
  if (doubtful.length > 0) return { spellings: doubtful, keepsLetters: true };
  return { spellings: form.length >= TWO_EDITS_LENGTH ? await near(2) : [], keepsLetters: false };
}

/** The ways to cut a word in two that some page has side by side. */
async function splitsOf(form: string, context: SearchContext): Promise<string[][]> {
  const splits: string[][] = [];
  for (let at = 1; at < form.length; at++) {
    const forms = [form.slice(0, at), form.slice(at)];
    if (await context.has({ kind: 'phrase', forms })) splits.push(forms);
  }
  return splits;
}

/** The cuts into two full words, which some page has side by side in any of their forms. */
async function wordPairsOf(form: string, context: SearchContext): Promise<string[]> {
  const pairs: string[] = [];
  for (let at = 2; at < form.length - 1; at++) {
    const words = [form.slice(0, at), form.slice(at)];
    const areFull = words.every((half) => mayJoin(half) && (half.length > 2 || isStopForm(half)));
    if (areFull && (await context.has({ kind: 'sequence', words }))) pairs.push(words.join(' '));
  }
  return pairs;
}

/** The two words with the apostrophe or hyphen that a page puts between them, if one does. */
async function joinedSpellingOf(forms: string[], context: SearchContext): Promise<string[]> {
  const texts = await context.textsOf(selection({ kind: 'phrase', forms }));
  const compounds = texts.flatMap((text) => text.match(COMPOUND) ?? []);
  const spelling = compounds.find(
    (each) =>
      wordsOf(each)
        .map(({ form }) => form)
        .join() === forms.join(),
  );
  return spelling === undefined ? [] : [spelling.toLowerCase()];
}
