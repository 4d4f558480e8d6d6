import TinyQueue from 'tinyqueue';
import { compareText, type WritableFile } from '../../common/index.js';
import { ColumnWriter } from '../format/ColumnWriter.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import { type LinkChunk, LinkChunkWriter } from '../format/linkChunk.js';
import { NO_MORE_DOCS, PostingCursor } from '../format/PostingCursor.js';
import { TermScanner } from '../format/TermScanner.js';
import { TermWriter } from '../format/TermWriter.js';
import type { Segment } from '../reading/Segment.js';
import type { Pacer } from '../updating/Pacer.js';

const FLUSH_BYTES = 1 << 19;

interface TermSource {
  order: number;
  term: string;
  scanner: TermScanner;
  cursor: PostingCursor;
  newDocs: Int32Array;
}

/** Streams the live documents of several segments into one. Nothing of a deleted document is carried over. */
export class SegmentMerger {
  private readonly file = new IndexFileWriter();
  /** For each segment, the new number of each document, or -1. */
  private readonly newDocs: Int32Array[];

  constructor(
    private readonly segments: readonly Segment[],
    private readonly target: WritableFile,
    private readonly pacer: Pacer,
  ) {
    let next = 0;
    this.newDocs = segments.map(({ deleted }) => Int32Array.from(deleted, (isDeleted) => (isDeleted ? -1 : next++)));
  }

  async merge(): Promise<void> {
    const lengths = await this.copyPages();
    await this.copyLinks();
    await this.mergeTerms(new TermWriter(this.file, lengths));
    await this.target.append(this.file.finish());
  }

  private async copyPages(): Promise<Uint8Array> {
    const columns = new ColumnWriter(this.file);
    for (const segment of this.segments) {
      const source = segment.file.scanner();
      const sketches = segment.readSketches();
      for (let doc = 0; doc < segment.size; doc++) {
        if (segment.deleted[doc]) continue;
        columns.add(segment.row(doc, sketches));
        this.file.body.bytes(source.read(...segment.storedRange(doc)));
        if (this.isFlushDue) await this.flush();
      }
    }
    return columns.finish();
  }

  private async copyLinks(): Promise<void> {
    const table: number[] = [];
    let firstDoc = 0;
    for (const segment of this.segments) {
      for (const chunk of segment.linkChunks()) {
        let live = 0;
        let all = 0;
        chunk.forEachDocument((doc) => {
          all++;
          live += 1 - segment.deleted[doc];
        });
        if (live === 0) continue;
        const { offset } = this.file;
        if (live === all) this.file.body.bytes(chunk.bytes);
        else withoutDeleted(chunk, segment.deleted).writeTo(this.file.body);
        table.push(firstDoc, offset, this.file.offset - offset);
        firstDoc += live;
        if (this.isFlushDue) await this.flush();
      }
    }
    this.file.section('linkChunks', Float64Array.from(table));
  }

  private async mergeTerms(writer: TermWriter): Promise<void> {
    const queue = new TinyQueue<TermSource>([], (a, b) => compareText(a.term, b.term) || a.order - b.order);
    const advance = (source: TermSource): void => {
      if (!source.scanner.next()) return;
      source.term = source.scanner.term();
      queue.push(source);
    };
    this.segments.forEach(({ file }, order) => {
      const scanner = new TermScanner(file, file.scanner());
      advance({ order, term: '', scanner, cursor: new PostingCursor(file.scanner()), newDocs: this.newDocs[order] });
    });
    for (let source = queue.pop(); source; source = queue.pop()) {
      const { term } = source;
      copyPostings(source, writer);
      advance(source);
      if (queue.peek()?.term === term) continue;
      writer.endTerm(term);
      if (this.isFlushDue) await this.flush();
    }
    writer.finish();
  }

  private get isFlushDue(): boolean {
    return this.file.body.length >= FLUSH_BYTES;
  }

  private async flush(): Promise<void> {
    await this.target.append([this.file.take()]);
    await this.pacer.pause();
  }
}

function copyPostings({ scanner, cursor, newDocs }: TermSource, { postings }: TermWriter): void {
  cursor.reset(scanner);
  for (let doc = cursor.seek(0); doc !== NO_MORE_DOCS; doc = cursor.seek(doc + 1)) {
    if (newDocs[doc] < 0) continue;
    postings.addCounts(newDocs[doc], cursor.readCounts(), cursor.counts);
    cursor.copyPositions(postings.positions);
  }
}

function withoutDeleted(chunk: LinkChunk, deleted: Uint8Array): LinkChunkWriter {
  const writer = new LinkChunkWriter();
  const numbers = new Map<number, number>();
  const renumber = (link: number): number => {
    if (!numbers.has(link)) numbers.set(link, writer.link(chunk.targets[link], chunk.text(link)));
    return numbers.get(link) as number;
  };
  chunk.forEachDocument((doc, links) => {
    if (!deleted[doc]) writer.addDocument(links.map(renumber));
  });
  return writer;
}
