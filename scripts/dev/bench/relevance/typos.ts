import { hashText } from '../../../../common/index.js';
import type { JudgedQuery } from '../../../../ranker/index.js';

const LETTERS = 'abcdefghijklmnopqrstuvwxyz';

/** The query with one letter left out, added, changed or swapped, in a word of four letters or more. It never varies. */
export function withTypo({ query, gains }: JudgedQuery): JudgedQuery | undefined {
  let draws = 0;
  const draw = (count: number): number => hashText(`${draws++} ${query}`) % count;
  const words = [...query.matchAll(/[a-z]{4,}/gi)];
  if (words.length === 0) return undefined;
  for (;;) {
    const word = words[draw(words.length)];
    const at = word.index + draw(word[0].length - 1);
    const letter = LETTERS[draw(LETTERS.length)];
    const [first, second] = [query[at], query[at + 1]];
    const edits = [second, first + letter + second, letter + second, second + first];
    const mistyped = query.slice(0, at) + edits[draw(edits.length)] + query.slice(at + 2);
    if (mistyped.toLowerCase() !== query.toLowerCase()) return { query: mistyped, gains };
  }
}
