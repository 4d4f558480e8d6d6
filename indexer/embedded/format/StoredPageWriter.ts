/*
 * The stored pages of a run of documents: packed blocks of content, then of boilerplate, then a head for each page.
 * Neighbouring pages share a block, and a long page has several, so a snippet unpacks a few kilobytes. Numbers are varints.
 *
 *   passage   its outline as JSON, a line break, its text
 *   head      its length; how far back the block of its first passage starts, and where that passage starts in it;
 *             as one text, a line each: URL, title, description, time, sequence number, the count of chunks and, if its
 *             boilerplate lies apart, an empty line; for each chunk its shape, and how far its three starts lie past the
 *             last one's; for boilerplate apart, how far back its block starts, that block's packed length, and its own
 *             start and length in it; for each other passage its length, and the packed length of its block if it is
 *             the page's first there, or else 0
 *
 * Format 1 has no chunks. After its text come the count of parts and their three starts, and an outline is only sections.
 * Its boilerplate is the last of its passages.
 *
 * Nothing in it says where the run lies, so a merge can copy it whole.
 */
import { pack } from '../../../common/index.js';
import { bytesOf, ByteWriter } from '../../support/bytes.js';
import type { IndexFileWriter } from './IndexFileWriter.js';
import type { ChunkStarts, PageHead } from './storedPage.js';

/** Each snippet unpacks one, which is the largest cost of a search. */
const LEAST_BLOCK_BYTES = 10_000;
/** Boilerplate is seldom read, and much the same from page to page, so it packs far better in large blocks. */
const LEAST_BOILERPLATE_BYTES = 100_000;

interface Block {
  offset: number;
  packedBytes: number;
}

interface Placed {
  block: Block;
  start: number;
  length: number;
}

interface WaitingHead {
  head: PageHead;
  shapes: readonly number[];
  starts: ChunkStarts;
  passages: Placed[];
  boilerplate?: Placed;
}

export class StoredPageWriter {
  private readonly content = new BlockPacker(LEAST_BLOCK_BYTES, (block, packed) => this.write(block, packed));
  private readonly boilerplate = new BlockPacker(LEAST_BOILERPLATE_BYTES, (...packed) => this.waiting.push(packed));
  /** Blocks of boilerplate, which must not come between those of content. */
  private readonly waiting: [Block, Uint8Array][] = [];
  private readonly head = new ByteWriter();
  private readonly heads: WaitingHead[] = [];

  /** Nothing else may be written to the file until `finish`. */
  constructor(private readonly file: IndexFileWriter) {}

  get pageCount(): number {
    return this.heads.length;
  }

  /** A passage follows for each part of the content, and then the boilerplate if there is any. */
  addPage(head: PageHead, shapes: readonly number[], starts: ChunkStarts): void {
    this.heads.push({ head, shapes, starts, passages: [], boilerplate: undefined });
  }

  /** `outline` is empty if `text` begins with it. */
  addPassage(outline: string, text: Uint8Array, isBoilerplate: boolean): void {
    const head = this.heads[this.heads.length - 1];
    if (isBoilerplate) head.boilerplate = this.boilerplate.add(outline, text);
    else head.passages.push(this.content.add(outline, text));
  }

  /** Gives the offset of each head. The writer is then ready for another run. */
  finish(): number[] {
    this.content.endBlock();
    this.boilerplate.endBlock();
    for (const [block, packed] of this.waiting.splice(0)) this.write(block, packed);
    return this.heads.splice(0).map((head) => this.writeHead(head));
  }

  private write(block: Block, packed: Uint8Array): void {
    block.offset = this.file.offset;
    block.packedBytes = packed.length;
    this.file.body.bytes(packed);
  }

  private writeHead({ head: page, shapes, starts, passages, boilerplate }: WaitingHead): number {
    const { file, head } = this;
    const { offset } = file;
    const { url, title, description, fetchedAt, sequence } = page;
    head.length = 0;
    head.varint(passages.length > 0 ? offset - passages[0].block.offset : 0);
    head.varint(passages.length > 0 ? passages[0].start : 0);
    head.text(
      `${url}\n${title}\n${description}\n${fetchedAt}\n${sequence}\n${shapes.length}${boilerplate ? '\n' : ''}`,
    );
    for (let chunk = 0; chunk < shapes.length; chunk++) {
      head.varint(shapes[chunk]);
      for (const column of starts) head.varint(column[chunk] - (chunk > 0 ? column[chunk - 1] : 0));
    }
    if (boilerplate) {
      const { block, start, length } = boilerplate;
      for (const value of [offset - block.offset, block.packedBytes, start, length]) head.varint(value);
    }
    passages.forEach(({ block, length }, number) => {
      head.varint(length);
      head.varint(number > 0 && block === passages[number - 1].block ? 0 : block.packedBytes);
    });
    file.body.varint(head.length);
    file.body.append(head);
    return offset;
  }
}

/** Packs passages together once they fill so many bytes. */
class BlockPacker {
  private readonly plain = new ByteWriter();
  private block: Block = { offset: 0, packedBytes: 0 };

  constructor(
    private readonly leastBytes: number,
    private readonly onPacked: (block: Block, packed: Uint8Array) => void,
  ) {}

  add(outline: string, text: Uint8Array): Placed {
    const { plain, block } = this;
    const start = plain.length;
    plain.utf8(outline);
    plain.bytes(text);
    const length = plain.length - start;
    if (plain.length >= this.leastBytes) this.endBlock();
    return { block, start, length };
  }

  endBlock(): void {
    if (this.plain.length === 0) return;
    this.onPacked(this.block, bytesOf(pack(this.plain.buffer.subarray(0, this.plain.length))));
    this.block = { offset: 0, packedBytes: 0 };
    this.plain.length = 0;
  }
}
