/*
 * The links out of a run of documents, in varints. Menus repeat the same links, so each is written once.
 *
 *   the count of distinct links, and for each the hash of its target's key and its text
 *   for each document: the count of its links, and the number of each
 */
import { IntList } from '../../../common/index.js';
import { ByteReader, ByteWriter } from '../../support/bytes.js';

export class LinkChunkWriter {
  private readonly table = new ByteWriter();
  private readonly docs = new ByteWriter();
  private linkCount = 0;

  /** Gives the number by which documents name it. */
  addLink(target: number, text: string): number {
    this.table.wide(target);
    this.table.text(text);
    return this.linkCount++;
  }

  addDocument({ values, length }: IntList): void {
    this.docs.varint(length);
    for (let at = 0; at < length; at++) this.docs.varint(values[at]);
  }

  writeTo(target: ByteWriter): void {
    target.varint(this.linkCount);
    target.append(this.table);
    target.append(this.docs);
  }
}

export class LinkChunk {
  /** By link number. */
  readonly targets: Float64Array;
  /** The text of link `n` is encoded in `bytes` from `textStarts[n]` to `textEnds[n]`. */
  readonly textStarts: Uint32Array;
  readonly textEnds: Uint32Array;
  private readonly docsStart: number;

  constructor(
    readonly bytes: Uint8Array,
    readonly firstDoc: number,
  ) {
    const reader = new ByteReader(bytes);
    const count = reader.varint();
    this.targets = new Float64Array(count);
    this.textStarts = new Uint32Array(count);
    this.textEnds = new Uint32Array(count);
    for (let link = 0; link < count; link++) {
      this.targets[link] = reader.wide();
      this.textStarts[link] = reader.at;
      reader.skipText();
      this.textEnds[link] = reader.at;
    }
    this.docsStart = reader.at;
  }

  text(link: number): string {
    return new ByteReader(this.bytes, this.textStarts[link]).text();
  }

  /** `links` is valid only during the call. */
  forEachDocument(visit: (doc: number, links: IntList) => void): void {
    const reader = new ByteReader(this.bytes, this.docsStart);
    const links = new IntList();
    for (let doc = this.firstDoc; reader.hasMore; doc++) {
      links.length = 0;
      for (let count = reader.varint(); count > 0; count--) links.push(reader.varint());
      visit(doc, links);
    }
  }
}
