import { foldWord } from '../../common/index.js';
import type { Chunks, IndexedPage, Passage } from '../../indexer/index.js';
import { anyOf } from '../query/itemMatches.js';
import { IN_HEADING, IN_OPENING, IS_DEFINED, Occurrences } from '../retrieval/occurrences.js';
import type { IndexQuery, Match } from '../retrieval/SearchIndex.js';
import { type Mark, QueryMarker } from '../snippets/QueryMarker.js';

const MAX_MARKED_WORDS = 2000;
/** These stand for numbers of words, in characters. */
const OPENING_LENGTH = 120;
const DEFINED_TERM_LENGTH = 30;
const SKIPPED_WORD_LENGTH = 6;

/** Finds the query's words in the text itself, for an index that gives no positions. */
export class TextOccurrences {
  private readonly marker: QueryMarker;
  private readonly numbers: Map<string, number>;

  constructor(private readonly query: IndexQuery) {
    const words = query.words.map(({ word, kind }): Match =>
      kind === 'prefix' ? { kind, form: foldWord(word) } : { kind: 'word', word },
    );
    this.marker = new QueryMarker({ ...query, optional: [{ label: '', match: anyOf(words) }] });
    this.numbers = new Map(query.words.map(({ word }, number) => [foldWord(word), number]));
  }

  find(content: Passage[], chunks: Chunks, { title, language }: IndexedPage): Occurrences[] {
    const found = new Map<string, Occurrences>();
    const of = (kind: Occurrences['kind'], word?: number, nextWord?: number): Occurrences => {
      const key = `${kind} ${word} ${nextWord}`;
      if (!found.has(key)) found.set(key, new Occurrences(kind, word, nextWord));
      return found.get(key) as Occurrences;
    };
    this.visit(title, language, of, (occurrences) => (occurrences.isInTitle = true));
    let stored: Passage | undefined;
    for (let chunk = 0, number = 0, start = 0; chunk < chunks.count; start += chunks.lengthOf(chunk++)) {
      if (!stored || chunks.startsPart(chunk)) [stored, start] = [content[number++], 0];
      const text = stored.text.slice(start, start + chunks.lengthOf(chunk));
      const headingEnd = stored.headings?.includes(start) ? text.indexOf('\n') : 0;
      const termEnd = headingEnd === 0 && chunks.opensSection(chunk) ? termEndOf(text) : 0;
      this.visit(text, language, of, (occurrences, at) => {
        if (at < headingEnd) occurrences.add(chunk, IN_HEADING, 0);
        else
          occurrences.add(chunk, (at < termEnd ? IS_DEFINED : 0) | (at < headingEnd + OPENING_LENGTH ? IN_OPENING : 0));
      });
    }
    return [...found.values()];
  }

  private visit(
    text: string,
    language: string,
    of: (kind: Occurrences['kind'], word?: number, nextWord?: number) => Occurrences,
    note: (occurrences: Occurrences, at: number) => void,
  ): void {
    const lastMarks = new Map<number, Mark>();
    for (const mark of this.marker.marks(text, language, MAX_MARKED_WORDS)) {
      const word = this.numbers.get(this.marker.formsOf(mark.pattern).join(''));
      if (word === undefined) {
        if (mark.isPhrase || this.numbers.size === 0) note(of('phrase'), mark.start);
        continue;
      }
      if (lastMarks.get(word)?.start === mark.start) continue;
      note(of('word', word), mark.start);
      if (mark.isExact) note(of('exactForm', word), mark.start);
      for (const [first, second, distance] of this.query.neighbours) {
        const before = second === word ? lastMarks.get(first) : undefined;
        if (before && mark.start - before.end <= 2 + (distance - 1) * SKIPPED_WORD_LENGTH)
          note(of('pair', first, second), before.start);
      }
      lastMarks.set(word, mark);
    }
  }
}

/** A line that has a fragment and is no heading mostly begins with the term that it defines. */
function termEndOf(text: string): number {
  const end = text.slice(0, DEFINED_TERM_LENGTH).search(/[(\n]/);
  return Math.max(end, 0);
}
