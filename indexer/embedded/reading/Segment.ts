import { type FieldValues, SCHEMA, unpackFlags } from '../../../common/index.js';
import { type IndexedPage, indexedPage } from '../../IndexedPage.js';
import { SKETCH_BYTES } from '../../signals/sketch.js';
import type { DocumentRow } from '../format/ColumnWriter.js';
import { KeywordColumn, numberSection, readNumberColumn, zeros } from '../format/fieldColumns.js';
import { FIELD_COUNT } from '../format/fields.js';
import type { ByteSource, IndexFile, NumberColumn } from '../format/IndexFile.js';
import { LinkChunk } from '../format/linkChunk.js';
import type { SegmentFiles } from '../format/manifest.js';
import { PageStore, StoredPage } from '../format/storedPage.js';
import { LinkData } from './LinkData.js';

/**
 * An immutable run of documents, numbered from 0, with the deletions and link data that lie beside it.
 * Only the columns that every search needs are kept in memory. The `read` methods read theirs anew.
 */
export class Segment {
  readonly file: IndexFile;
  readonly links?: LinkData;
  /** Deleted documents included. */
  readonly size: number;
  /** A byte for each document, which is 1 if it is deleted. Only `delete` may change it. */
  deleted: Uint8Array;
  deletedCount = 0;
  /* These spare each look-up the making of a section's name. */
  private readonly keywordColumns: Partial<Record<string, KeywordColumn>> = {};
  private readonly numberColumns: Partial<Record<string, Float64Array>> = {};
  /** The fields in which some document has a value. */
  private filled?: {
    keywords: { name: string; column: KeywordColumn }[];
    numbers: { name: string; section: string }[];
  };
  /** Stored text is bulky and seldom read twice, so it would only push postings out of the cache. */
  private readonly uncached: ByteSource = { read: (offset, length) => this.file.readUncached(offset, length) };

  constructor(
    readonly names: SegmentFiles,
    open: (name: string) => IndexFile,
  ) {
    this.file = open(names.file);
    this.size = this.file.sectionBytes('flags');
    this.deleted = zeros(this.size);
    if (names.deletions) for (const doc of open(names.deletions).readColumn('docs', Uint32Array)) this.delete(doc);
    if (names.links) this.links = new LinkData(open(names.links));
  }

  get liveCount(): number {
    return this.size - this.deletedCount;
  }

  /** FIELD_COUNT length codes for each document. */
  readLengths(): Uint8Array {
    return this.file.section('lengths');
  }

  readFlags(): Uint8Array {
    return this.file.section('flags');
  }

  keywords(field: string): KeywordColumn {
    return (this.keywordColumns[field] ??= this.file.once(
      `keyword.${field}`,
      () => new KeywordColumn(this.file, field, this.size),
    ));
  }

  /** The value of a number or date field for each document, or NaN. */
  numbers(field: string): Float64Array {
    return (this.numberColumns[field] ??= this.file.once(numberSection(field), () =>
      readNumberColumn(this.file, field, this.size),
    ));
  }

  /** Each document's number in `hostNames`. */
  get hosts(): NumberColumn {
    return this.keywords('host').ordinals;
  }

  get hostNames(): string[] {
    return this.keywords('host').names;
  }

  /** Each document's number in `languageNames`. */
  get languages(): NumberColumn {
    return this.keywords('language').ordinals;
  }

  get languageNames(): string[] {
    return this.keywords('language').names;
  }

  fieldValues(doc: number): FieldValues {
    const values: FieldValues = { keywords: {}, numbers: {} };
    const { keywords, numbers } = (this.filled ??= {
      keywords: SCHEMA.keywords.flatMap(({ name }) =>
        this.keywords(name).isEmpty ? [] : { name, column: this.keywords(name) },
      ),
      numbers: SCHEMA.numbers
        .map(({ name }) => ({ name, section: numberSection(name) }))
        .filter(({ section }) => this.file.hasSection(section)),
    });
    for (const { name, column } of keywords) {
      const own = column.valuesOf(doc);
      if (own) values.keywords[name] = own;
    }
    for (const { name, section } of numbers) {
      const value = this.numberColumns[name]?.[doc] ?? this.file.valueAt(section, doc, 8);
      if (!Number.isNaN(value)) values.numbers[name] = value;
    }
    return values;
  }

  page(doc: number, { head } = this.storedPage(doc)): IndexedPage {
    return indexedPage(head, unpackFlags(this.file.valueAt('flags', doc, 1)), this.fieldValues(doc));
  }

  /** The hash of each document's URL key. */
  readKeys(): Float64Array {
    return this.file.readColumn('keys', Float64Array);
  }

  readSequences(): Float64Array {
    return this.file.readColumn('sequences', Float64Array);
  }

  /** SKETCH_BYTES for each document. */
  readSketches(): Uint8Array {
    return this.file.section('sketches');
  }

  /** Gives the row of any document. It reads every column whole. */
  readRows(): (doc: number) => DocumentRow {
    const flags = this.readFlags();
    const [keys, sequences, lengths] = [this.readKeys(), this.readSequences(), this.readLengths()];
    const sketches = this.readSketches();
    for (const { name } of SCHEMA.numbers) this.numbers(name);
    return (doc) => ({
      key: keys[doc],
      sequence: sequences[doc],
      fields: this.fieldValues(doc),
      flags: flags[doc],
      lengths: lengths.subarray(doc * FIELD_COUNT, (doc + 1) * FIELD_COUNT),
      sketch: sketches.subarray(doc * SKETCH_BYTES, (doc + 1) * SKETCH_BYTES),
    });
  }

  keyOf(doc: number): number {
    return this.file.valueAt('keys', doc, 8);
  }

  /** The live document with this key hash, or -1. It probes the slots of a KeyTable where they lie. */
  find(key: number): number {
    const mask = this.file.sectionBytes('keySlots') / 4 - 1;
    for (let slot = key & mask; ; slot = (slot + 1) & mask) {
      const doc = this.file.valueAt('keySlots', slot, 4) - 1;
      if (doc < 0 || this.keyOf(doc) === key) return doc >= 0 && this.deleted[doc] ? -1 : doc;
    }
  }

  /** Changes this object only. The indexer writes the deletions when it publishes. */
  delete(doc: number): void {
    // Until the first, it shares its zeros with all others.
    if (this.deletedCount === 0) this.deleted = new Uint8Array(this.size);
    this.deletedCount += 1 - this.deleted[doc];
    this.deleted[doc] = 1;
  }

  /** Calls `visit` for each live document. */
  forEachLive(visit: (doc: number) => void): void {
    for (let doc = 0; doc < this.size; doc++) if (!this.deleted[doc]) visit(doc);
  }

  readStoredOffsets(): Uint32Array {
    return this.file.readColumn('storedOffsets', Uint32Array);
  }

  storedPage(doc: number, store = new PageStore(this.file, this.uncached)): StoredPage {
    const offset = this.file.valueAt('storedOffsets', doc, 4);
    return new StoredPage(store, offset, this.file.valueAt('storedOffsets', doc + 1, 4) - offset);
  }

  /** For reading many stored pages in order, past the cache. */
  pageScanner(): PageStore {
    return new PageStore(this.file.scanner(), this.file.scanner());
  }

  *linkChunks(): Generator<LinkChunk> {
    const table = this.file.column('linkChunks', Float64Array);
    for (let at = 0; at < table.length; at += 3) {
      yield new LinkChunk(this.file.readUncached(table[at + 1], table[at + 2]), table[at]);
    }
  }
}
