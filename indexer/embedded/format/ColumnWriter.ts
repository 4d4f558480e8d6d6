import { type FieldValues, FlagBit } from '../../../common/index.js';
import { ByteWriter } from '../../support/bytes.js';
import { FieldColumnWriter } from './fieldColumns.js';
import type { IndexFileWriter } from './IndexFileWriter.js';
import { KeyTable } from '../../support/KeyTable.js';

export const PRIVATE_FLAG = FlagBit.private;

/** What a segment knows of a document without reading its stored page. */
export interface DocumentRow {
  /** The hash of its URL key, which names it across segments. */
  key: number;
  /** Of its record in the page log. */
  sequence: number;
  fields: FieldValues;
  flags: number;
  /** A length code for each field. */
  lengths: Uint8Array;
  sketch: Uint8Array;
}

/** Writes a segment's rows as columns, one section each. */
export class ColumnWriter {
  private readonly keys: number[] = [];
  private readonly sequences: number[] = [];
  private readonly flags: number[] = [];
  private readonly fields = new FieldColumnWriter();
  private readonly lengths = new ByteWriter();
  private readonly sketches = new ByteWriter();

  constructor(private readonly file: IndexFileWriter) {}

  get count(): number {
    return this.keys.length;
  }

  add(row: DocumentRow): void {
    this.keys.push(row.key);
    this.sequences.push(row.sequence);
    this.flags.push(row.flags);
    this.fields.add(row.fields);
    this.lengths.bytes(row.lengths);
    this.sketches.bytes(row.sketch);
  }

  /** To be called right after the stored pages, with the offsets of their heads. */
  finish(storedOffsets: number[]): void {
    const { file } = this;
    const keys = Float64Array.from(this.keys);
    file.section('storedOffsets', new Uint32Array(storedOffsets.concat(file.offset)));
    file.section('keys', keys);
    file.section('keySlots', new KeyTable(keys).slots);
    file.section('sequences', Float64Array.from(this.sequences));
    file.section('flags', Uint8Array.from(this.flags));
    this.fields.writeTo(file);
    file.section('lengths', this.lengths.take());
    file.section('sketches', this.sketches.take());
  }
}
