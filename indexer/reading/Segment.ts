import { SKETCH_BYTES } from '../building/sketch.js';
import type { DocumentRow } from '../format/ColumnWriter.js';
import { FIELD_COUNT } from '../format/fields.js';
import type { ByteSource, IndexFile } from '../format/IndexFile.js';
import { KeyTable } from '../format/KeyTable.js';
import { LinkChunk } from '../format/linkChunk.js';
import type { SegmentFiles } from '../format/manifest.js';
import { StoredPage } from '../format/storedPage.js';
import { LinkData } from './LinkData.js';

/** An immutable run of documents, numbered from 0, with the deletions and link data that lie beside it. */
export class Segment {
  readonly file: IndexFile;
  readonly links?: LinkData;
  /** Deleted documents included. */
  readonly size: number;
  /** The hash of each document's URL key. */
  readonly keys: Float64Array;
  /** A byte for each document, which is 1 if it is deleted. */
  readonly deleted: Uint8Array;
  deletedCount = 0;

  constructor(
    readonly names: SegmentFiles,
    open: (name: string) => IndexFile,
  ) {
    this.file = open(names.file);
    this.keys = this.file.column('keys', Float64Array);
    this.size = this.keys.length;
    this.deleted = new Uint8Array(this.size);
    if (names.deletions) for (const doc of open(names.deletions).column('docs', Uint32Array)) this.delete(doc);
    if (names.links) this.links = new LinkData(open(names.links));
  }

  get liveCount(): number {
    return this.size - this.deletedCount;
  }

  /** FIELD_COUNT length codes for each document. */
  get lengths(): Uint8Array {
    return this.file.column('lengths', Uint8Array);
  }

  get flags(): Uint8Array {
    return this.file.column('flags', Uint8Array);
  }

  get sequences(): Float64Array {
    return this.file.column('sequences', Float64Array);
  }

  get titleHashes(): Uint32Array {
    return this.file.column('titleHashes', Uint32Array);
  }

  /** Each document's number in `hostNames`. */
  get hosts(): Uint32Array {
    return this.file.column('hosts', Uint32Array);
  }

  get hostNames(): string[] {
    return this.file.json('hostNames');
  }

  /** Each document's number in `languageNames`. */
  get languages(): Uint32Array {
    return this.file.column('languages', Uint32Array);
  }

  get languageNames(): string[] {
    return this.file.json('languageNames');
  }

  /** SKETCH_BYTES for each document. They are not kept in memory. */
  readSketches(): Uint8Array {
    return this.file.section('sketches');
  }

  /** The live document with this key hash, or -1. */
  find(key: number): number {
    const doc = this.file.once('keyTable', () => new KeyTable(this.keys)).indexOf(key);
    return doc >= 0 && this.deleted[doc] ? -1 : doc;
  }

  /** Changes this object only. The indexer writes the deletions when it publishes. */
  delete(doc: number): void {
    this.deletedCount += 1 - this.deleted[doc];
    this.deleted[doc] = 1;
  }

  /** Calls `visit` for each live document. */
  forEachLive(visit: (doc: number) => void): void {
    for (let doc = 0; doc < this.size; doc++) if (!this.deleted[doc]) visit(doc);
  }

  row(doc: number, sketches: Uint8Array): DocumentRow {
    return {
      key: this.keys[doc],
      sequence: this.sequences[doc],
      host: this.hostNames[this.hosts[doc]],
      language: this.languageNames[this.languages[doc]],
      flags: this.flags[doc],
      titleHash: this.titleHashes[doc],
      lengths: this.lengths.subarray(doc * FIELD_COUNT, (doc + 1) * FIELD_COUNT),
      sketch: sketches.subarray(doc * SKETCH_BYTES, (doc + 1) * SKETCH_BYTES),
    };
  }

  storedRange(doc: number): [offset: number, length: number] {
    const offsets = this.file.column('storedOffsets', Uint32Array);
    return [offsets[doc], offsets[doc + 1] - offsets[doc]];
  }

  storedPage(doc: number, source: ByteSource = this.file): StoredPage {
    return new StoredPage(source, ...this.storedRange(doc));
  }

  *linkChunks(): Generator<LinkChunk> {
    const table = this.file.column('linkChunks', Float64Array);
    for (let at = 0; at < table.length; at += 3) {
      yield new LinkChunk(this.file.readUncached(table[at + 1], table[at + 2]), table[at]);
    }
  }
}
