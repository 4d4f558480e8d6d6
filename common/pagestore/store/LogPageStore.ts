import { setImmediate as yieldToEventLoop } from 'node:timers/promises';
import { type LogDamage, PageLogReader } from '../log/PageLogReader.js';
import type { AliasEntry, LogRecord, PageEntry, PageRecord } from '../records.js';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import type { PageStore, RecordName, UrlHistory } from './PageStore.js';

const RECORDS_BETWEEN_YIELDS = 500;

/** The pages of a data folder. It works during a crawl. */
export class LogPageStore implements PageStore {
  private readonly reader: PageLogReader;
  /** A bit for each record that can be read, up to `last`. */
  private intact?: { last: number; bits: Uint8Array };

  constructor(data: DataFolder) {
    this.reader = new PageLogReader(data);
  }

  page({ key, sequence }: RecordName): Promise<PageRecord | undefined> {
    return new Promise((resolve) => {
      const record = this.reader.get(sequence);
      // After a fresh crawl into the same folder, an old index's numbers belong to other pages.
      resolve(record?.kind === 'page' && record.key === key ? record : undefined);
    });
  }

  /** Reads the whole log once, without blocking a server for long. */
  async histories(keys: readonly string[]): Promise<Map<string, UrlHistory>> {
    const histories = new Map<string, UrlHistory>();
    let count = 0;
    for (const record of this.reader.read()) {
      if (keys.includes(record.key)) histories.set(record.key, advance(histories.get(record.key) ?? {}, record));
      if (++count % RECORDS_BETWEEN_YIELDS === 0) await yieldToEventLoop();
    }
    return histories;
  }

  *current(onDamage?: (damage: LogDamage) => void): Generator<PageEntry | AliasEntry> {
    const latest = new Map<string, number>();
    for (const { kind, key, sequence } of this.reader.read({ onDamage }))
      if (kind !== 'outcome') latest.set(key, sequence);
    for (const record of this.reader.read()) {
      // A later record stands in for one that the crawler has reclaimed between the two passes.
      if (record.kind === 'outcome' || record.sequence < (latest.get(record.key) ?? Infinity)) continue;
      latest.delete(record.key);
      if (record.kind !== 'deletion') yield record;
    }
  }

  /** The first call reads the whole log, and the records that come after it count as intact. */
  lacking(names: readonly RecordName[]): Promise<Set<string>> {
    const { last, bits } = (this.intact ??= this.survey());
    const lost = names.filter(
      ({ sequence }) => sequence <= last && !(bits[Math.floor(sequence / 8)] & (1 << (sequence % 8))),
    );
    return Promise.resolve(new Set(lost.map(({ key }) => key)));
  }

  bytes(): Promise<number> {
    return Promise.resolve(this.reader.position()?.bytes ?? 0);
  }

  private survey(): { last: number; bits: Uint8Array } {
    const last = this.reader.position()?.lastSequence ?? 0;
    const bits = new Uint8Array(Math.floor(last / 8) + 1);
    for (const { sequence } of this.reader.read({ through: last }))
      bits[Math.floor(sequence / 8)] |= 1 << (sequence % 8);
    return { last, bits };
  }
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
