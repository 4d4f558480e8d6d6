import { unpack } from '../../../common/index.js';
import { ByteReader, decodeUtf8, NO_BYTES } from '../../support/bytes.js';
import { Chunks } from './Chunks.js';
import type { ByteSource } from './IndexFile.js';

const HEAD_GUESS_BYTES = 512;
const HEAD_LINES = 5;
const LINE_FEED = 0x0a;
const DIGIT_ZERO = 0x30;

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
  /** In a block of boilerplate. */
  liesApart: boolean;
}

interface Layout {
  chunks: Chunks;
  starts: ChunkStarts;
}

/**
 * Reads what StoredPageWriter wrote. It keeps the last block of content and of boilerplate unpacked, for a walk through
 * the pages in order.
 */
export class PageStore {
  private block = { offset: -1, bytes: NO_BYTES };
  private boilerplate = this.block;

  constructor(
    readonly heads: ByteSource,
    private readonly blocks: ByteSource,
  ) {}

  unpack({ offset, packedBytes, liesApart }: PassagePlace): Uint8Array {
    const kind = liesApart ? 'boilerplate' : 'block';
    if (this[kind].offset !== offset) this[kind] = { offset, bytes: unpack(this.blocks.read(offset, packedBytes)) };
    return this[kind].bytes;
  }
}

/** Each part of it is decoded when it is first asked for. */
export class StoredPage {
  private readonly reader: ByteReader;
  private readonly headEnd: number;
  private readonly firstBlock: number;
  private readonly firstStart: number;
  /** The text of the head: a line for each of its values, then the count of chunks, which format 1 lacks. */
  private readonly textStart: number;
  private readonly textEnd: number;
  private decodedHead: PageHead | undefined = undefined;
  private layout: Layout | undefined = undefined;
  private places: PassagePlace[] | undefined = undefined;

  /** The head takes at most `mostBytes`. */
  constructor(
    private readonly store: PageStore,
    private readonly offset: number,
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
    const textBytes = reader.varint();
    this.textStart = reader.at;
    this.textEnd = reader.at += textBytes;
  }

  get head(): Readonly<PageHead> {
    if (this.decodedHead) return this.decodedHead;
    const lines = decodeUtf8(this.reader.bytes, this.textStart, this.textEnd).split('\n');
    return (this.decodedHead = {
      url: lines[0],
      title: lines[1],
      description: lines[2],
      fetchedAt: Number(lines[3]),
      sequence: Number(lines[4]),
    });
  }

  get chunks(): Chunks {
    return (this.layout ??= this.readLayout()).chunks;
  }

  get starts(): ChunkStarts {
    return (this.layout ??= this.readLayout()).starts;
  }

  get passageCount(): number {
    return this.passagePlaces().length;
  }

  passageBytes(number: number): Uint8Array {
    const place = this.passagePlaces()[number];
    return this.store.unpack(place).subarray(place.start, place.end);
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

  /** They follow the layout. */
  private passagePlaces(): PassagePlace[] {
    this.layout ??= this.readLayout();
    return (this.places ??= this.readPlaces());
  }

  private readLayout(): Layout {
    const { reader } = this;
    const count = this.readChunkCount();
    if (count === undefined) return this.readFirstLayout();
    const shapes = new Array<number>(count);
    const starts: ChunkStarts = [new Array<number>(count), new Array<number>(count), new Array<number>(count)];
    for (let chunk = 0, headings = 0, definitions = 0, body = 0; chunk < count; chunk++) {
      shapes[chunk] = reader.varint();
      starts[0][chunk] = headings += reader.varint();
      starts[1][chunk] = definitions += reader.varint();
      starts[2][chunk] = body += reader.varint();
    }
    return { chunks: new Chunks(shapes), starts };
  }

  private readFirstLayout(): Layout {
    const { reader } = this;
    const starts: ChunkStarts = [[], [], []];
    for (let count = reader.varint(); count > 0; count--) for (const column of starts) column.push(reader.varint());
    const places = (this.places = this.readPlaces());
    return { chunks: Chunks.ofParts(starts[0].map((_, part) => places[part].end - places[part].start)), starts };
  }

  private readChunkCount(): number | undefined {
    const { bytes } = this.reader;
    let lines = 0;
    let count = 0;
    for (let at = this.textStart; at < this.textEnd; at++) {
      if (bytes[at] === LINE_FEED) lines++;
      else if (lines === HEAD_LINES) count = count * 10 + bytes[at] - DIGIT_ZERO;
    }
    return lines >= HEAD_LINES ? count : undefined;
  }

  private readPlaces(): PassagePlace[] {
    const { reader } = this;
    const boilerplate = reader.bytes[this.textEnd - 1] === LINE_FEED ? this.readPlaceApart() : undefined;
    const places: PassagePlace[] = [];
    for (let offset = this.firstBlock, packedBytes = 0, start = this.firstStart; reader.at < this.headEnd;) {
      const length = reader.varint();
      const newBlockBytes = reader.varint();
      if (newBlockBytes > 0 && packedBytes > 0) [offset, start] = [offset + packedBytes, 0];
      packedBytes = newBlockBytes || packedBytes;
      places.push({ offset, packedBytes, start, end: (start += length), liesApart: false });
    }
    if (boilerplate) places.push(boilerplate);
    return places;
  }

  private readPlaceApart(): PassagePlace {
    const { reader } = this;
    const offset = this.offset - reader.varint();
    const packedBytes = reader.varint();
    const start = reader.varint();
    return { offset, packedBytes, start, end: start + reader.varint(), liesApart: true };
  }
}
