import { type Analytics, clip, compareText, type QueryCount, type QueryReport, tidy } from '../../../common/index.js';
import type { NoteStore } from './NoteStore.js';

const PREFIX = 'queries.';
const DAY_MS = 86_400_000;
const SAVE_DELAY_MS = 10_000;
const MAX_QUERIES_A_DAY = 5000;
const MAX_QUERY_LENGTH = 200;
const ROWS_REPORTED = 50;

const noteAt = (time: number): string => PREFIX + new Date(time).toISOString().slice(0, 10).replaceAll('-', '.');

/** A note for each day, with counts by query. It holds no time of day and no order, so nothing ties two searches together. */
export class QueryCounts implements Analytics {
  private unsaved = new Map<string, QueryCount>();
  private timer?: NodeJS.Timeout;
  private saving = Promise.resolve();

  constructor(
    private readonly notes: NoteStore,
    private readonly days: number,
  ) {}

  count(typed: string, counts: Partial<QueryCount>): void {
    const query = clip(tidy(typed).toLowerCase(), MAX_QUERY_LENGTH);
    if (query === '' || (this.unsaved.size >= MAX_QUERIES_A_DAY && !this.unsaved.has(query))) return;
    add(this.unsaved, { ...counts, query });
    this.timer ??= setTimeout(() => void this.save(), SAVE_DELAY_MS).unref();
  }

  async report(): Promise<QueryReport> {
    await this.save();
    await this.expire();
    const totals = new Map<string, QueryCount>();
    for (const name of await this.dayNotes())
      for (const row of (await this.notes.read<QueryCount[]>(name)) ?? []) add(totals, row);
    const rows = [...totals.values()];
    return {
      days: this.days,
      searches: rows.reduce((sum, { searches }) => sum + searches, 0),
      common: highest(rows, ({ searches }) => searches, ROWS_REPORTED),
      empty: highest(rows, ({ empty }) => empty, ROWS_REPORTED),
      unopened: highest(rows, ({ shown, opened }) => (opened > 0 ? 0 : shown), ROWS_REPORTED),
    };
  }

  /** Counts that cannot be written wait for the next time, since no search may fail for them. */
  save(): Promise<void> {
    clearTimeout(this.timer);
    this.timer = undefined;
    return (this.saving = this.saving.then(async () => {
      const rows = [...this.unsaved.values()];
      if (rows.length === 0) return;
      this.unsaved = new Map();
      await this.notes
        .update<QueryCount[]>(noteAt(Date.now()), (old = []) => merge([...old, ...rows]))
        .catch(() => rows.forEach((row) => add(this.unsaved, row)));
    }));
  }

  /** Deletes the days that are past their time. */
  async expire(): Promise<void> {
    const oldest = noteAt(Date.now() - (this.days - 1) * DAY_MS);
    for (const name of await this.dayNotes()) if (name < oldest) await this.notes.remove(name);
  }

  private async dayNotes(): Promise<string[]> {
    return (await this.notes.names()).filter((name) => name.startsWith(PREFIX));
  }
}

function add(totals: Map<string, QueryCount>, row: Partial<QueryCount> & { query: string }): void {
  const total = totals.get(row.query) ?? { query: row.query, searches: 0, empty: 0, shown: 0, opened: 0 };
  for (const name of ['searches', 'empty', 'shown', 'opened'] as const) total[name] += row[name] ?? 0;
  totals.set(row.query, total);
}

function merge(rows: QueryCount[]): QueryCount[] {
  const totals = new Map<string, QueryCount>();
  for (const row of rows) add(totals, row);
  // In a cluster, one server may save an opening before another has saved its search.
  return highest([...totals.values()], ({ searches }) => searches + 1, MAX_QUERIES_A_DAY);
}

function highest(rows: QueryCount[], countOf: (row: QueryCount) => number, most: number): QueryCount[] {
  const counted = rows.filter((row) => countOf(row) > 0);
  return counted.sort((a, b) => countOf(b) - countOf(a) || compareText(a.query, b.query)).slice(0, most);
}
