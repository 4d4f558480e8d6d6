/** A long number is the same however its digits are grouped: `2025550142`, `(202) 555-0142`, `202.555.0142`. */
import type { Spelling } from './Spelling.js';
import { thoseFound, type Vocabulary } from './Vocabulary.js';

const MAX_LENGTH = 34;
const MAX_GROUP = 10;
/** So many ways to group the start of a number are followed at once. */
const BEAM = 6;
const MAX_DOTTED_LENGTH = 12;
const THOUSANDS = /^\d{1,3}(?:[. ]\d{3})+$/;

/** `typed` has the groups as they were typed. An account number may have a few letters. */
export async function regroupings(typed: string[], vocabulary: Vocabulary): Promise<Spelling[]> {
  const written = typed.join(' ');
  const decimal = /^\d+[. ]\d{1,2}$/.test(written)
    ? [written.replace(/[. ]/, (mark) => (mark === '.' ? ' ' : '.'))]
    : [];
  const whole = written.replace(/[. ]/g, '');
  const isGrouped = whole !== written;
  // The dots of a version or an address are part of its meaning.
  const isVersion = /\.\d(?!\d)/.test(written) || (isGrouped && whole.length < 7);
  const digits = whole.replace(/\D/g, '').length;
  if (decimal.length > 0 && whole.length < 7)
    return decimal.filter((text) => text.includes('.')).map((text) => ({ text }));
  if (digits < 4 || whole.length > MAX_LENGTH || (isVersion && !THOUSANDS.test(written))) return [];
  const thousands = whole.replace(/\B(?=(?:\d{3})+$)/g, ' ');
  const ways =
    digits < 6
      ? [whole, thousands, thousands.replaceAll(' ', '.')]
      : [whole, ...(await groupingsOf(whole, vocabulary)), ...dottedGroupingsOf(whole)];
  return ways
    .filter((text) => text !== written)
    .map((text) => ({ text, match: { kind: 'phrase', forms: text.split(' ') } }));
}

/** Adds one group at a time to those beginnings that some page has. */
async function groupingsOf(whole: string, vocabulary: Vocabulary): Promise<string[]> {
  const complete: string[] = [];
  for (let beginnings: string[][] = [[]]; beginnings.length > 0;) {
    const longer = beginnings.flatMap((groups) => {
      const rest = whole.slice(groups.join('').length);
      const lengths = Array.from(
        { length: Math.min(rest.length, MAX_GROUP) },
        (_, less) => Math.min(rest.length, MAX_GROUP) - less,
      );
      // A lone digit is a country's code or a check digit, which stand at the ends.
      const fits = (length: number): boolean => length > 1 || groups.length <= 1 || rest.length === 1;
      return lengths.filter(fits).map((length) => [...groups, rest.slice(0, length)]);
    });
    const known = await thoseFound(longer, (groups) => vocabulary.pagesWithForm(groups[groups.length - 1]));
    const found = await thoseFound(known, (forms) => vocabulary.pages({ kind: 'phrase', forms }));
    complete.push(...found.filter((groups) => groups.join('') === whole).map((groups) => groups.join(' ')));
    beginnings = found.filter((groups) => groups.join('') !== whole).slice(0, BEAM);
  }
  return complete;
}

/** Digits with dots between them are one word of the index, so each usual grouping is tried. */
function dottedGroupingsOf(whole: string): string[] {
  if (whole.length > MAX_DOTTED_LENGTH || /\D/.test(whole)) return [];
  const tails = (rest: string): string[] =>
    rest === ''
      ? ['']
      : [2, 3, 4].flatMap((length) =>
          length > rest.length ? [] : tails(rest.slice(length)).map((tail) => `.${rest.slice(0, length)}${tail}`),
        );
  return [1, 2, 3, 4].flatMap((length) => tails(whole.slice(length)).map((tail) => whole.slice(0, length) + tail));
}
