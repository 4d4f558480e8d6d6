/** Questions about the words of an index, answered from its term dictionaries. */
import { compareText, endOfUnspacedUnits, EXACT_MARK } from '../../common/index.js';
import { type IndexFile, type Segment, TermScanner } from '../../indexer/index.js';
import type { Budget } from '../retrieval/SearchIndex.js';

/** What a step through a dictionary costs, in units of the budget. */
const TERM_COST = 10;
const SEEK_COST = 100;

/** The one scanner of a file. Its users never wait between steps, so they can share it. */
export function scannerOf(file: IndexFile): TermScanner {
  return file.once('scanner', () => new TermScanner(file));
}

/** The most common first. Forms that only deleted or private pages have are among them. */
export function formsStartingWith(
  segments: readonly Segment[],
  mark: string,
  prefix: string,
  budget: Budget,
): string[] {
  const counts = new FormCounts();
  const head = mark + EXACT_MARK;
  for (const { file } of segments) {
    const scanner = scannerOf(file);
    for (let found = scanner.seek(head + prefix); found && (budget.left -= TERM_COST) > 0; found = scanner.next()) {
      const term = scanner.term();
      if (!term.startsWith(head + prefix)) break;
      counts.add(term.slice(head.length), scanner.docCount);
    }
  }
  return counts.commonestFirst();
}

export function hasForm(segments: readonly Segment[], form: string): boolean {
  return segments.some(({ file }) => scannerOf(file).find(EXACT_MARK + form));
}

/** The long forms of the letters a to z that have this part, the most common first. */
export function formsContaining(segments: readonly Segment[], part: string): string[] {
  const counts = new FormCounts();
  for (const { file } of segments) {
    const lines = file.once('longForms', () => listLongForms(file));
    for (let at = lines.indexOf(part); at >= 0; at = lines.indexOf(part, at)) {
      const start = lines.lastIndexOf('\n', at) + 1;
      at = lines.indexOf('\n', at);
      const [form, count] = lines.slice(start, at).split(' ');
      counts.add(form, Number(count));
    }
  }
  return counts.commonestFirst();
}

/** A line for each, with its count of pages. One string is small, and is searched far faster than a dictionary. */
function listLongForms(file: IndexFile): string {
  const scanner = scannerOf(file);
  const lines: string[] = [];
  for (let found = scanner.seek(`${EXACT_MARK}a`); found; found = scanner.next()) {
    const term = scanner.term();
    if (term >= `${EXACT_MARK}{`) break;
    const form = term.slice(EXACT_MARK.length);
    if (/^[a-z]{7,}$/.test(form)) lines.push(`${form} ${scanner.docCount}\n`);
  }
  return lines.join('');
}

/**
 * The forms within so many insertions, deletions, changes and swaps of neighbours, the most common first.
 * The sorted dictionary is walked as a trie, leaping over every start that is already too far off.
 */
export function formsNear(segments: readonly Segment[], wanted: string, edits: number, budget: Budget): string[] {
  const counts = new FormCounts();
  // Thousands of unspaced characters each begin a term, and none of those is near a word of another script.
  const isSpaced =
    wanted.length > edits + 1 &&
    wanted.split('').every((unit) => endOfUnspacedUnits(unit.charCodeAt(0)) === unit.charCodeAt(0));
  for (const { file } of segments) {
    const scanner = scannerOf(file);
    const table = new EditTable(wanted, edits);
    for (let found = scanner.seek(EXACT_MARK); found && (budget.left -= SEEK_COST) > 0;) {
      const term = scanner.term();
      if (!term.startsWith(EXACT_MARK)) break;
      const form = term.slice(EXACT_MARK.length);
      const leap = isSpaced ? endOfUnspacedUnits(form.charCodeAt(0)) : 0;
      if (leap > form.charCodeAt(0)) {
        found = scanner.seek(EXACT_MARK + String.fromCharCode(leap));
        continue;
      }
      const viable = table.viableLength(form);
      if (viable === form.length) {
        if (table.distance(form) <= edits) counts.add(form, scanner.docCount);
        found = scanner.next();
      } else {
        found = scanner.seek(EXACT_MARK + form.slice(0, viable) + table.nextUsefulUnit(form[viable]));
      }
    }
  }
  return counts.commonestFirst();
}

class FormCounts {
  private readonly counts = new Map<string, number>();

  add(form: string, count: number): void {
    this.counts.set(form, (this.counts.get(form) ?? 0) + count);
  }

  commonestFirst(): string[] {
    return [...this.counts].sort((a, b) => b[1] - a[1] || compareText(a[0], b[0])).map(([form]) => form);
  }
}

/** Rows of edit distances to `wanted`, one for each length of the candidate. Candidates that start alike share rows. */
class EditTable {
  private readonly rows: number[][];
  private readonly sortedUnits: string[];
  private covered = '';

  constructor(
    private readonly wanted: string,
    private readonly edits: number,
  ) {
    this.rows = [Array.from({ length: wanted.length + 1 }, (_, length) => length)];
    this.sortedUnits = wanted.split('').sort();
  }

  /** How much of the candidate's start can still lead to a word that is near enough. */
  viableLength(candidate: string): number {
    let length = 0;
    while (length < this.covered.length && this.covered[length] === candidate[length]) length++;
    while (length < candidate.length && this.fillRow(candidate, length + 1) <= this.edits) length++;
    this.covered = candidate.slice(0, length);
    return length;
  }

  /** Of a candidate that is viable to its end. */
  distance(candidate: string): number {
    return this.rows[candidate.length][this.wanted.length];
  }

  /** Once one code unit has failed, all edits are spent, and only a unit of the wanted word can succeed there. */
  nextUsefulUnit(failed: string): string {
    return this.sortedUnits.find((unit) => unit > failed) ?? '\uffff';
  }

  /** Gives the row's least distance. */
  private fillRow(candidate: string, length: number): number {
    const { wanted, rows } = this;
    const above = rows[length - 1];
    const row = (rows[length] ??= []);
    const unit = candidate[length - 1];
    let least = (row[0] = length);
    for (let at = 1; at <= wanted.length; at++) {
      row[at] = Math.min(above[at] + 1, row[at - 1] + 1, above[at - 1] + (wanted[at - 1] === unit ? 0 : 1));
      if (length > 1 && at > 1 && wanted[at - 2] === unit && wanted[at - 1] === candidate[length - 2]) {
        row[at] = Math.min(row[at], rows[length - 2][at - 2] + 1);
      }
      least = Math.min(least, row[at]);
    }
    return least;
  }
}
