import { unpack } from '../../../common/index.js';
import { ByteReader, decodeUtf8, NO_BYTES } from '../../support/bytes.js';
import { Chunks } from './Chunks.js';
import type { ByteSource } from './IndexFile.js';

const HEAD_GUESS_BYTES = 512;

/** What a passage's text does not show. All are offsets in it, in order. */
export interface Outline {
  /** Where each section starts, with its fragment and heading. The first may have begun earlier. Both are empty where one just ends. */
  sections: [offset: number, anchor: string, heading: string][];
  /** Where each heading starts. */
  headings?: number[];
  /** Where each line of code starts, which may be amid a line of the text. */
  code?: number[];
}

/** A stretch of a page's text. */
export interface Passage extends Outline {
  /** One block a line. */
  text: string;
}

/** The position at which each chunk begins in the headings, in the definitions and in the body. */
export type ChunkStarts = [headings: number[], definitions: number[], body: number[]];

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

interface Layout {
  chunks: Chunks;
  starts: ChunkStarts;
  places: PassagePlace[];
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
  /** Format 1 has none. */
  private readonly chunkCount?: number;
  private layout?: Layout;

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
    const [url, title, description, fetchedAt, sequence, chunkCount] = reader.text().split('\n');
    this.chunkCount = chunkCount ? Number(chunkCount) : undefined;
    this.head = { url, title, description, fetchedAt: Number(fetchedAt), sequence: Number(sequence) };
  }

  get chunks(): Chunks {
    return (this.layout ??= this.readLayout()).chunks;
  }

  get starts(): ChunkStarts {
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
    const outline = JSON.parse(stored.slice(0, divide)) as Outline | Outline['sections'];
    const { sections, headings, code }: Outline = Array.isArray(outline) ? { sections: outline } : outline;
    return { text: stored.slice(divide + 1), sections, headings, code };
  }

  /** Every line of the content and the boilerplate. */
  lines(): string[] {
    const texts = Array.from({ length: this.passageCount }, (_, number) => this.passage(number).text);
    return texts.join('').split('\n');
  }

  private readLayout(): Layout {
    const { reader, chunkCount } = this;
    const shapes: number[] = [];
    const starts: ChunkStarts = [[], [], []];
    if (chunkCount === undefined) {
      for (let count = reader.varint(); count > 0; count--) for (const column of starts) column.push(reader.varint());
    } else {
      for (let chunk = 0, headings = 0, definitions = 0, body = 0; chunk < chunkCount; chunk++) {
        shapes.push(reader.varint());
        starts[0].push((headings += reader.varint()));
        starts[1].push((definitions += reader.varint()));
        starts[2].push((body += reader.varint()));
      }
    }
    const places: PassagePlace[] = [];
    for (let offset = this.firstBlock, packedBytes = 0, start = this.firstStart; reader.at < this.headEnd;) {
      const [length, newBlockBytes] = [reader.varint(), reader.varint()];
      if (newBlockBytes > 0 && packedBytes > 0) [offset, start] = [offset + packedBytes, 0];
      packedBytes = newBlockBytes || packedBytes;
      places.push({ offset, packedBytes, start, end: (start += length) });
    }
    if (chunkCount !== undefined) return { chunks: new Chunks(shapes), starts, places };
    return {
      chunks: Chunks.ofParts(starts[0].map((_, part) => places[part].end - places[part].start)),
      starts,
      places,
    };
  }
}
