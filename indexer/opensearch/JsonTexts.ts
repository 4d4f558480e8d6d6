import { IntList } from '../../common/index.js';
import { ByteWriter } from '../support/bytes.js';

const PLAIN = /^[ !#-[\]-~]*$/;

/** Numbered texts, each kept as the bytes that stand for it within a string of JSON. */
export class JsonTexts {
  private readonly bytes = new ByteWriter();
  /** Two numbers for each text: where its bytes start, and its length in characters. Then where the last one ends. */
  private readonly places = new IntList();

  constructor() {
    this.places.push(0);
  }

  get size(): number {
    return this.places.length >> 1;
  }

  add(text: string): void {
    const { bytes, places } = this;
    if (PLAIN.test(text)) for (let at = 0; at < text.length; at++) bytes.byte(text.charCodeAt(at));
    else bytes.bytes(Buffer.from(JSON.stringify(text).slice(1, -1)));
    places.push(text.length);
    places.push(bytes.length);
  }

  /** In characters. */
  lengthOf(number: number): number {
    return this.places.values[number * 2 + 1];
  }

  /** The first byte of a text that is not empty. */
  markOf(number: number): number {
    return this.bytes.buffer[this.places.values[number * 2]];
  }

  write(number: number, writer: ByteWriter): void {
    const { values } = this.places;
    writer.bytes(this.bytes.buffer, values[number * 2], values[number * 2 + 2]);
  }
}
