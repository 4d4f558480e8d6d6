import type { AliasEntry, LogDamage, PageEntry, PageLogReader } from '../../common/index.js';

/** The page or alias that each URL now is, once each. It works during a crawl. */
export function* currentRecords(
  reader: PageLogReader,
  onDamage: (damage: LogDamage) => void,
): Generator<PageEntry | AliasEntry> {
  const latest = new Map<string, number>();
  for (const { kind, key, sequence } of reader.read({ onDamage })) if (kind !== 'outcome') latest.set(key, sequence);
  for (const record of reader.read()) {
    // A later record stands in for one that the crawler has reclaimed between the two passes.
    if (record.kind === 'outcome' || record.sequence < (latest.get(record.key) ?? Infinity)) continue;
    latest.delete(record.key);
    if (record.kind !== 'deletion') yield record;
  }
}
