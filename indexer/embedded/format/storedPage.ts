import { unpack } from '../../../common/index.js';
import { ByteReader, decodeUtf8, NO_BYTES } from '../../support/bytes.js';
import type { ByteSource } from './IndexFile.js';

const HEAD_GUESS_BYTES = 512;

/** A stretch of a page's text. */
export interface Passage {
  /** One block a line. */
  text: string;
  /** Where each section starts in `text`, with its fragment and heading. The first may have begun earlier. */
  sections: [offset: number, anchor: string, heading: string][];
}

/** The positions at which a part begins in the headings, the definitions and the body. */
export type PartStart = [headings: number, definitions: number, body: number];

export interface PageHead {
  url: string;
  title: string;
  description: string;
  fetchedAt: number;
  sequence: number;
}

interface PassagePlace {
  /** Of its block, in the file. */
  offset: number;
  packedBytes: number;
  /** In its block. */
  start: number;
  end: number;
}

/** Reads what StoredPageWriter wrote. It keeps the last block unpacked, for a walk through the pages in order. */
export class PageStore {
  private block = { offset: -1, bytes: NO_BYTES };

  constructor(
    readonly heads: ByteSource,
    private readonly blocks: ByteSource,
  ) {}

  unpack(offset: number, packedBytes: number): Uint8Array {
    if (this.block.offset !== offset) this.block = { offset, bytes: unpack(this.blocks.read(offset, packedBytes)) };
    return this.block.bytes;
  }
}

export class StoredPage {
  readonly head: Readonly<PageHead>;
  private readonly reader: ByteReader;
  private readonly headEnd: number;
  private readonly firstBlock: number;
  private readonly firstStart: number;
  private layout?: { starts: PartStart[]; places: PassagePlace[] };

  /** The head takes at most `mostBytes`. */
  constructor(
    private readonly store: PageStore,
    offset: number,
    mostBytes: number,
  ) {
    const reader = (this.reader = new ByteReader(store.heads.read(offset, Math.min(mostBytes, HEAD_GUESS_BYTES))));
    this.headEnd = reader.varint() + reader.at;
    if (this.headEnd > reader.bytes.length) {
      // From another offset, so that the cache keeps both reads.
      reader.bytes = store.heads.read(offset + reader.at, (this.headEnd -= reader.at));
      reader.at = 0;
    }
    this.firstBlock = offset - reader.varint();
    this.firstStart = reader.varint();
    const [url, title, description, fetchedAt, sequence] = reader.text().split('\n');
    this.head = { url, title, description, fetchedAt: Number(fetchedAt), sequence: Number(sequence) };
  }

  /** One for each part of the content. */
  get starts(): PartStart[] {
    return (this.layout ??= this.readLayout()).starts;
  }

  get passageCount(): number {
    return (this.layout ??= this.readLayout()).places.length;
  }

  passageBytes(number: number): Uint8Array {
    const { offset, packedBytes, start, end } = (this.layout ??= this.readLayout()).places[number];
    return this.store.unpack(offset, packedBytes).subarray(start, end);
  }

  passage(number: number): Passage {
    const bytes = this.passageBytes(number);
    const stored = decodeUtf8(bytes, 0, bytes.length);
    const divide = stored.indexOf('\n');
    return { text: stored.slice(divide + 1), sections: JSON.parse(stored.slice(0, divide)) as Passage['sections'] };
  }

  /** Every line of the content and the boilerplate. */
  lines(): string[] {
    const texts = Array.from({ length: this.passageCount }, (_, number) => this.passage(number).text);
    return texts.join('').split('\n');
  }

  private readLayout(): { starts: PartStart[]; places: PassagePlace[] } {
    const { reader } = this;
    const starts: PartStart[] = [];
    for (let count = reader.varint(); count > 0; count--)
      starts.push([reader.varint(), reader.varint(), reader.varint()]);
    const places: PassagePlace[] = [];
    for (let offset = this.firstBlock, packedBytes = 0, start = this.firstStart; reader.at < this.headEnd;) {
      const [length, newBlockBytes] = [reader.varint(), reader.varint()];
      if (newBlockBytes > 0 && packedBytes > 0) [offset, start] = [offset + packedBytes, 0];
      packedBytes = newBlockBytes || packedBytes;
      places.push({ offset, packedBytes, start, end: (start += length) });
    }
    return { starts, places };
  }
}
