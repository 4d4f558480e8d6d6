/** Turns text into tokens, and those into postings, for Workbench and Inverter. */
import { Term, Word, words } from './parts.as/lexicon';
import { List } from './parts.as/memory';
import { appendUtf8 } from './parts.as/utf8';

export { drained, finishTerms, firstTermEnds, firstTerms, output, startTerms, termBlocks } from './parts.as/dictionary';
export { foldings, reply, setLanguage } from './parts.as/lexicon';
export { resizeList } from './parts.as/memory';
export { sortOccurrences, spanStarts, writeSomeTerms } from './parts.as/occurrences';
export {
  addLiteral,
  addText,
  clearTokens,
  isCutShort,
  page,
  sketch,
  startDocument,
  tokens,
} from './parts.as/recording';
export { seedTables } from './parts.as/table';

/** The code units of one short text. */
export const text = List.create();
/** Stretches of the page, in UTF-8. */
export const passage = List.create();

export function addToPassage(start: usize, end: usize, endsLine: bool): void {
  appendUtf8(passage, start, end);
  if (endsLine) passage.push<u8>(0x0a);
}

export function wordCount(): u32 {
  return words.size;
}

export function hasParts(word: Word): bool {
  return word.hasParts;
}

export function termCount(word: Word): u32 {
  return word.termCount;
}

export function termStart(word: Word, number: u32): usize {
  return termOf(word, number).spelling;
}

export function termEnd(word: Word, number: u32): usize {
  return termOf(word, number).spelling + termOf(word, number).bytes;
}

function termOf(word: Word, number: u32): Term {
  return changetype<Term>(load<usize>(word.terms + number * 4));
}
