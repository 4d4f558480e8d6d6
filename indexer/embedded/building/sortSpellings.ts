import type { SpellingTable } from '../../../common/index.js';

const INSERTION_SORTED = 12;

/** Sorts the numbers of distinct spellings by their code units. None may hold a NUL. */
export function sortSpellings(table: SpellingTable, numbers: Int32Array): void {
  new Sorter(table, numbers).sort();
}

/** A three-way quicksort on two units at a time. */
class Sorter {
  /** In step with `numbers`, so that partitioning reads memory in order. */
  private readonly keys: Int32Array;
  /** Runs with equal keys that are yet to be sorted: depth, end and start of each. */
  private readonly runs: number[] = [];

  constructor(
    private readonly table: SpellingTable,
    private readonly numbers: Int32Array,
  ) {
    this.keys = new Int32Array(numbers.length);
  }

  sort(): void {
    const { runs } = this;
    for (runs.push(0, this.numbers.length, 0); runs.length > 0;)
      this.sortRun(runs.pop() as number, runs.pop() as number, runs.pop() as number);
  }

  private sortRun(start: number, end: number, depth: number): void {
    const { table, numbers, keys } = this;
    const { units } = table;
    for (let at = start; at < end; at++) {
      const unit = table.startOf(numbers[at]) + depth;
      const left = table.endOf(numbers[at]) - unit;
      keys[at] = (((left > 0 ? units[unit] : 0) << 16) | (left > 1 ? units[unit + 1] : 0)) ^ (1 << 31);
    }
    this.sortByKey(start, end);
    for (let from = start, to = start; from < end; from = to) {
      while (to < end && keys[to] === keys[from]) to++;
      if (to - from > 1) this.runs.push(depth + 2, to, from);
    }
  }

  private sortByKey(start: number, end: number): void {
    const { keys } = this;
    if (end - start <= INSERTION_SORTED) {
      for (let next = start + 1; next < end; next++) {
        for (let at = next; at > start && keys[at] < keys[at - 1]; at--) this.swap(at, at - 1);
      }
      return;
    }
    const pivot = keys[start + Math.floor(Math.random() * (end - start))];
    let less = start;
    let greater = end;
    for (let at = start; at < greater;) {
      if (keys[at] < pivot) this.swap(at++, less++);
      else if (keys[at] > pivot) this.swap(at, --greater);
      else at++;
    }
    this.sortByKey(start, less);
    this.sortByKey(greater, end);
  }

  private swap(a: number, b: number): void {
    const { keys, numbers } = this;
    const key = keys[a];
    const number = numbers[a];
    keys[a] = keys[b];
    numbers[a] = numbers[b];
    keys[b] = key;
    numbers[b] = number;
  }
}
