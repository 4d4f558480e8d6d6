import { decodeDocument } from '../../document/documentCodec.js';
import { urlKey } from '../../platform/urls/normalise.js';
import { inTurns } from '../log/inTurns.js';
import { KeyDirectory } from '../log/KeyDirectory.js';
import { type LogDamage, PageLogReader } from '../log/PageLogReader.js';
import type { AliasEntry, LogRecord, PageEntry, PageRecord } from '../records.js';
import type { DataFolder } from '../../platform/files/DataFolder.js';
import type { IncomingLink, PageStore, RecordName, UrlHistory } from './PageStore.js';

const PAGES_IN_A_TURN = 20;

/** The pages of a data folder. It works during a crawl. */
export class LogPageStore implements PageStore {
  private readonly reader: PageLogReader;
  private readonly directory: KeyDirectory;
  /** A bit for each record that can be read, up to `last`. */
  private intact?: { last: number; bits: Uint8Array };

  constructor(data: DataFolder) {
    this.reader = new PageLogReader(data);
    this.directory = new KeyDirectory(data, this.reader);
  }

  page({ key, sequence }: RecordName): Promise<PageRecord | undefined> {
    return new Promise((resolve) => {
      const record = this.reader.get(sequence);
      // After a fresh crawl into the same folder, an old index's numbers belong to other pages.
      resolve(record?.kind === 'page' && record.key === key ? record : undefined);
    });
  }

  async histories(keys: readonly string[]): Promise<Map<string, UrlHistory>> {
    const { sequences, last } = await this.directory.find(keys);
    const histories = new Map<string, UrlHistory>();
    for (const records of [this.reader.getEach(sequences), this.reader.read({ after: last })])
      for (const record of records)
        if (keys.includes(record.key)) histories.set(record.key, advance(histories.get(record.key) ?? {}, record));
    return histories;
  }

  /** After many new records, this spares the next `histories` the reading of them. */
  async prepareLookups(): Promise<void> {
    await this.directory.update();
  }

  async *allHistories(): AsyncGenerator<[string, UrlHistory]> {
    const histories = new Map<string, UrlHistory>();
    for await (const records of inTurns(this.reader.read()))
      for (const record of records) histories.set(record.key, advance(histories.get(record.key) ?? {}, record));
    yield* histories;
  }

  async *linksTo(keys: ReadonlySet<string>): AsyncGenerator<IncomingLink> {
    const byPage = new Map<string, IncomingLink[]>();
    for await (const records of inTurns(this.reader.read(), PAGES_IN_A_TURN)) {
      for (const record of records) {
        if (record.kind !== 'outcome') byPage.delete(record.key);
        if (record.kind !== 'page') continue;
        const links = decodeDocument(record.parsed).links.filter(({ url }) => keys.has(urlKey(url)));
        // A copy, since a slice of the page's text would keep all of that in memory.
        if (links.length > 0)
          byPage.set(
            record.key,
            structuredClone(links.map(({ url, text }) => ({ target: urlKey(url), url: record.header.url, text }))),
          );
      }
    }
    for (const links of byPage.values()) yield* links;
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
