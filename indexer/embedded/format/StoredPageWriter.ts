/*
 * The stored pages of a run of documents: packed blocks of passages, then a head for each page. Neighbouring pages share
 * a block, and a long page has several, so a snippet unpacks a few kilobytes. Numbers are varints.
 *
 *   passage   its outline as JSON, a line break, its text
 *   head      its length; how far back the block of its first passage starts, and where that passage starts in it;
 *             as one text, a line each: URL, title, description, time, sequence number and the count of chunks; for each
 *             chunk its shape, and how far its three starts lie past the last one's; for each passage its length, and the packed length of its block if it is the page's
 *             first there, or else 0
 *
 * Format 1 has no chunks. After its text come the count of parts and their three starts, and an outline is only sections.
 *
 * Nothing in it says where the run lies, so a merge can copy it whole.
 */
import { pack } from '../../../common/index.js';
import { bytesOf, ByteWriter } from '../../support/bytes.js';
import type { IndexFileWriter } from './IndexFileWriter.js';
import type { ChunkStarts, PageHead } from './storedPage.js';

/** Each snippet unpacks one, which is the largest cost of a search. */
const LEAST_BLOCK_BYTES = 10_000;

interface Block {
  offset: number;
  packedBytes: number;
}

interface WaitingHead {
  head: PageHead;
  shapes: readonly number[];
  starts: ChunkStarts;
  firstStart: number;
  passages: { block: Block; length: number }[];
}

export class StoredPageWriter {
  private readonly plain = new ByteWriter();
  private readonly head = new ByteWriter();
  private readonly heads: WaitingHead[] = [];
  private block: Block = { offset: 0, packedBytes: 0 };

  /** Nothing else may be written to the file until `finish`. */
  constructor(private readonly file: IndexFileWriter) {}

  get pageCount(): number {
    return this.heads.length;
  }

  /** A passage follows for each part of the content, and a last one for the boilerplate if there is any. */
  addPage(head: PageHead, shapes: readonly number[], starts: ChunkStarts): void {
    this.heads.push({ head, shapes, starts, firstStart: this.plain.length, passages: [] });
  }

  addPassage(...chunks: Uint8Array[]): void {
    const { plain } = this;
    const start = plain.length;
    for (const chunk of chunks) plain.bytes(bytesOf(chunk));
    this.heads[this.heads.length - 1].passages.push({ block: this.block, length: plain.length - start });
    if (plain.length >= LEAST_BLOCK_BYTES) this.endBlock();
  }

  /** Gives the offset of each head. The writer is then ready for another run. */
  finish(): number[] {
    if (this.plain.length > 0) this.endBlock();
    return this.heads.splice(0).map((head) => this.writeHead(head));
  }

  private endBlock(): void {
    const packed = bytesOf(pack(this.plain.buffer.subarray(0, this.plain.length)));
    this.block.offset = this.file.offset;
    this.block.packedBytes = packed.length;
    this.file.body.bytes(packed);
    this.block = { offset: 0, packedBytes: 0 };
    this.plain.length = 0;
  }

  private writeHead({ head: page, shapes, starts, firstStart, passages }: WaitingHead): number {
    const { file, head } = this;
    const { offset } = file;
    head.length = 0;
    head.varint(passages.length > 0 ? offset - passages[0].block.offset : 0);
    head.varint(firstStart);
    head.text(`${page.url}\n${page.title}\n${page.description}\n${page.fetchedAt}\n${page.sequence}\n${shapes.length}`);
    shapes.forEach((shape, chunk) => {
      head.varint(shape);
      for (const column of starts) head.varint(column[chunk] - (chunk > 0 ? column[chunk - 1] : 0));
    });
    passages.forEach(({ block, length }, number) => {
      head.varint(length);
      head.varint(number > 0 && block === passages[number - 1].block ? 0 : block.packedBytes);
    });
    file.body.varint(head.length);
    file.body.append(head);
    return offset;
  }
}
