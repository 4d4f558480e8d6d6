import { ByteWriter } from './bytes.js';
import type { IndexFileWriter } from './IndexFileWriter.js';

export const PRIVATE_FLAG = 1;
export const NOARCHIVE_FLAG = 2;

/** What a segment knows of a document without reading its stored page. */
export interface DocumentRow {
  /** The hash of its URL key, which names it across segments. */
  key: number;
  /** Of its record in the page log. */
  sequence: number;
  host: string;
  language: string;
  flags: number;
  /** 0 for a page with no title. */
  titleHash: number;
  /** A length code for each field. */
  lengths: Uint8Array;
  sketch: Uint8Array;
}

/** Gives numbers to names, in the order of their first use. */
class NameTable {
  readonly numbers = new Map<string, number>();
  readonly column: number[] = [];

  add(name: string): void {
    if (!this.numbers.has(name)) this.numbers.set(name, this.numbers.size);
    this.column.push(this.numbers.get(name) as number);
  }
}

/** Writes a segment's rows as columns, one section each. */
export class ColumnWriter {
  private readonly keys: number[] = [];
  private readonly sequences: number[] = [];
  private readonly flags: number[] = [];
  private readonly titleHashes: number[] = [];
  private readonly storedOffsets: number[] = [];
  private readonly hosts = new NameTable();
  private readonly languages = new NameTable();
  private readonly lengths = new ByteWriter();
  private readonly sketches = new ByteWriter();

  constructor(private readonly file: IndexFileWriter) {}

  get count(): number {
    return this.keys.length;
  }

  /** The caller writes the document's stored page to the file next. */
  add(row: DocumentRow): void {
    this.keys.push(row.key);
    this.sequences.push(row.sequence);
    this.flags.push(row.flags);
    this.titleHashes.push(row.titleHash);
    this.storedOffsets.push(this.file.offset);
    this.hosts.add(row.host);
    this.languages.add(row.language);
    this.lengths.bytes(row.lengths);
    this.sketches.bytes(row.sketch);
  }

  /** To be called right after the last stored page. Gives the lengths, which the postings' bounds are made from. */
  finish(): Uint8Array {
    const { file } = this;
    const lengths = this.lengths.take();
    file.section('storedOffsets', Uint32Array.from([...this.storedOffsets, file.offset]));
    file.section('keys', Float64Array.from(this.keys));
    file.section('sequences', Float64Array.from(this.sequences));
    file.section('flags', Uint8Array.from(this.flags));
    file.section('titleHashes', Uint32Array.from(this.titleHashes));
    file.section('hosts', Uint32Array.from(this.hosts.column));
    file.jsonSection('hostNames', [...this.hosts.numbers.keys()]);
    file.section('languages', Uint32Array.from(this.languages.column));
    file.jsonSection('languageNames', [...this.languages.numbers.keys()]);
    file.section('lengths', lengths);
    file.section('sketches', this.sketches.take());
    return lengths;
  }
}
