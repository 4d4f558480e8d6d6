import { compareText } from '../../../common/index.js';
import type { ByteReader } from '../../support/bytes.js';

/** Raise this when the same records give other texts. Otherwise an index keeps the terms of those that it has. */
export const CREDIT_VERSION = 1;
/** One text counts once more each time the pages that use it triple, up to this many times. */
const MAX_REPEATS = 3;
const MAX_TEXTS = 512;

export type CreditedText = [text: string, repeats: number];

/** From the records of one document. All the feeders of a farmed page together have one vote, for their commonest text. */
export function creditedTexts(reader: ByteReader, end: number, isFarmed: boolean): CreditedText[] {
  const earned = new Map<string, number>();
  const fed = new Map<string, number>();
  while (reader.at < end) {
    const votes = reader.varint();
    const feederVotes = reader.varint();
    const doubted = isFarmed ? feederVotes : 0;
    for (const text of reader.text().split('\n')) {
      addVotes(earned, text, votes - doubted);
      addVotes(fed, text, doubted);
    }
  }
  for (const [text] of mostVoted(fed, 1)) addVotes(earned, text, 1);
  return mostVoted(earned, MAX_TEXTS).map(([text, votes]) => [text, repeatsFor(votes)]);
}

function repeatsFor(votes: number): number {
  let repeats = 1;
  while (repeats < MAX_REPEATS && 3 ** repeats <= votes) repeats++;
  return repeats;
}

type Tally = [text: string, votes: number];

function addVotes(tallies: Map<string, number>, text: string, votes: number): void {
  if (votes > 0) tallies.set(text, (tallies.get(text) ?? 0) + votes);
}

function mostVoted(tallies: Map<string, number>, count: number): Tally[] {
  return [...tallies].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])).slice(0, count);
}
