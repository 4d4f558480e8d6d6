import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import type { LogRecord, OutcomeEntry, PageHeader, PageLogReader } from '../../common/index.js';

const RECORDS_BETWEEN_YIELDS = 500;

/** What the page log says of one URL now. */
export interface UrlHistory {
  page?: { header: PageHeader; sequence: number };
  /** The key that it is an alias of. */
  target?: string;
  /** Set if it came after the page or alias. */
  outcome?: OutcomeEntry;
  /** The page or sitemap that led to it. */
  from?: string;
}

/** Reads the whole log once, without blocking a server for long. */
export async function readHistories(reader: PageLogReader, keys: readonly string[]): Promise<Map<string, UrlHistory>> {
  const histories = new Map<string, UrlHistory>();
  let count = 0;
  for (const record of reader.read()) {
    if (keys.includes(record.key)) histories.set(record.key, advance(histories.get(record.key) ?? {}, record));
    if (++count % RECORDS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
  }
  return histories;
}

function advance(history: UrlHistory, record: LogRecord): UrlHistory {
  const { from } = history;
  switch (record.kind) {
    case 'page':
      return { from, page: { header: record.header, sequence: record.sequence } };
    case 'alias':
      return { from, target: record.target };
    case 'deletion':
      return { from };
    case 'outcome':
      return { ...history, outcome: record, from: record.from ?? from };
  }
}
