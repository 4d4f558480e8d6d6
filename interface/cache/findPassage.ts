import type { Range } from '../../ranker/index.js';

/** A snippet is compared in pieces, since it lacks the decoration that the copy has. */
const PIECE_LENGTH = 8;
/** Markup's own white space makes the same passage much longer in the copy. */
const SLACK = 4;

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

/** Which of the matches in a text begins the passage. It is the first if none looks like it. */
export function findPassage(text: string, matches: Range[], passage: string): number {
  const wanted = lettersOf(passage);
  const pieces = wanted.match(new RegExp(`.{1,${PIECE_LENGTH}}`, 'gsu')) ?? [];
  let best = { match: 0, score: 0 };
  matches.forEach(([start], match) => {
    const here = lettersOf(text.slice(start, start + passage.length * SLACK)).slice(0, wanted.length * 1.5);
    let same = 0;
    while (same < wanted.length && here[same] === wanted[same]) same++;
    const score = pieces.filter((piece) => here.includes(piece)).length + same / PIECE_LENGTH;
    if (score > best.score) best = { match, score };
  });
  return best.match;
}
