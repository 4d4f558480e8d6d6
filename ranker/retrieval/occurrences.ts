/** An occurrence is in its section's heading, and so speaks for all chunks of the section. */
export const IN_HEADING = 1;
/** It is a term that its chunk defines. */
export const IS_DEFINED = 2;
/** It is among the first words of its chunk, which tend to say what that is about. */
export const IN_OPENING = 4;

/** The chunks in which a page has one thing that the query asks for. */
export class Occurrences {
  isInTitle = false;
  /** Three numbers for each run of occurrences: its chunk, its length, and where in the chunk they are. */
  runs: number[] = [];

  /** `word` and `nextWord` are numbers in the query's words. A phrase, and the query as a name, have none. */
  constructor(
    readonly kind: 'word' | 'exactForm' | 'pair' | 'phrase' | 'name',
    readonly word = -1,
    readonly nextWord = -1,
  ) {}

  add(chunk: number, places: number, count = 1): void {
    const { runs } = this;
    const last = runs.length - 3;
    if (last < 0 || runs[last] !== chunk) return void runs.push(chunk, count, places);
    runs[last + 1] += count;
    runs[last + 2] |= places;
  }
}
