import { foldWord } from '../../common/index.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';

interface PatternMark {
  start: number;
  end: number;
  pattern: number;
}

/** A stop word is marked only beside a word that it stands beside in the query, as "for" is in "for loop". */
export class StopWordMarks {
  private readonly stopPatterns = new Set<number>();
  private readonly pairs: [first: number, second: number][] = [];

  /** `forms` has the folded text of each pattern. */
  constructor({ words, neighbours }: IndexQuery, forms: string[]) {
    if (!words.some(({ isStopWord }) => isStopWord)) return;
    const patterns = words.map(({ word }) => forms.indexOf(foldWord(word)));
    words.forEach(({ isStopWord }, word) => isStopWord && this.stopPatterns.add(patterns[word]));
    for (const [first, second] of neighbours) this.pairs.push([patterns[first], patterns[second]]);
  }

  drop<Mark extends PatternMark>(marks: Mark[]): Mark[] {
    if (this.stopPatterns.size === 0) return marks;
    const isAttached = (from: number, step: 1 | -1): boolean => {
      for (let at = from; this.stopPatterns.has(marks[at].pattern); at += step) {
        const first = step > 0 ? at : at - 1;
        if (first < 0 || first + 1 >= marks.length || !this.isPair(marks[first], marks[first + 1])) return false;
      }
      return true;
    };
    return marks.filter((_, at) => isAttached(at, 1) || isAttached(at, -1));
  }

  private isPair(before: PatternMark, after: PatternMark): boolean {
    return (
      after.start - before.end <= 1 &&
      this.pairs.some(([first, second]) => first === before.pattern && second === after.pattern)
    );
  }
}
