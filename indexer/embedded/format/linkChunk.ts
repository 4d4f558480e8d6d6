/*
 * The links out of a run of documents, in varints. Menus repeat the same links, so each is written once.
 *
 *   the count of distinct links, and for each the hash of its target's key and its text
 *   for each document: the count of its links, and the number of each
 *
 * A chunk that begins with PACKED_MARK, as no varint does, has all that packed. Format 1 has none such.
 */
import { IntList, pack, unpack } from '../../../common/index.js';
import { ByteReader, bytesOf, ByteWriter } from '../../support/bytes.js';

const PACKED_MARK = Uint8Array.of(0x80, 0);

export class LinkChunkWriter {
  private readonly table = new ByteWriter();
  private readonly docs = new ByteWriter();
  private linkCount = 0;

  /** Its text is a stretch of `bytes`. Gives the number by which documents name it. */
  addLink(target: number, bytes: Uint8Array, start = 0, end = bytes.length): number {
    this.table.wide(target);
    this.table.varint(end - start);
    this.table.bytes(bytes, start, end);
    return this.linkCount++;
  }

  addDocument(links: Int32Array): void {
    this.docs.varint(links.length);
    for (let at = 0; at < links.length; at++) this.docs.varint(links[at]);
  }

  writeTo(target: ByteWriter): void {
    const plain = new ByteWriter(this.table.length + this.docs.length + 5);
    plain.varint(this.linkCount);
    plain.append(this.table);
    plain.append(this.docs);
    target.bytes(PACKED_MARK);
    target.bytes(bytesOf(pack(plain.buffer.subarray(0, plain.length))));
  }
}

export class LinkChunk {
  /** By link number. */
  readonly targets: Float64Array;
  /** The text of link `n` is encoded in `bytes` from `textStarts[n]` to `textEnds[n]`. */
  readonly textStarts: Uint32Array;
  readonly textEnds: Uint32Array;
  readonly bytes: Uint8Array;
  private readonly docsStart: number;

  constructor(
    readonly stored: Uint8Array,
    readonly firstDoc: number,
  ) {
    const isPacked = PACKED_MARK.every((byte, at) => stored[at] === byte);
    this.bytes = isPacked ? bytesOf(unpack(stored.subarray(PACKED_MARK.length))) : stored;
    const reader = new ByteReader(this.bytes);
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

  /** In UTF-8. */
  text(link: number): Uint8Array {
    const reader = new ByteReader(this.bytes, this.textStarts[link]);
    reader.varint();
    return this.bytes.subarray(reader.at, this.textEnds[link]);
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
