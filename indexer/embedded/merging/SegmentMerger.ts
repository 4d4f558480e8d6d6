import { ColumnWriter } from '../format/ColumnWriter.js';
import { SCAN_BYTES } from '../format/FileScanner.js';
import { type LinkChunk, LinkChunkWriter } from '../format/linkChunk.js';
import { StoredPageWriter } from '../format/StoredPageWriter.js';
import type { Segment } from '../reading/Segment.js';
import { mergeTerms } from './mergeTerms.js';
import type { StreamedFile } from './StreamedFile.js';

/** Heads wait in memory until their run of this many pages ends. */
const REPACKED_RUN = 2000;

/** For each of the segments, the number that each of its documents gets when they are merged, or -1. */
export function renumber(segments: readonly Segment[]): Int32Array[] {
  let next = 0;
  return segments.map(({ deleted }) => new Int32Array(deleted).map((isDeleted) => (isDeleted ? -1 : next++)));
}

/** Streams the live documents of several segments into one. Nothing of a deleted document is carried over. */
export class SegmentMerger {
  constructor(
    private readonly segments: readonly Segment[],
    private readonly file: StreamedFile,
  ) {}

  async merge(): Promise<void> {
    await this.copyPages();
    await this.copyLinks();
    const newDocs = renumber(this.segments);
    const sources = this.segments.map(({ file }, number) => ({ file, newDocs: newDocs[number] }));
    await mergeTerms(
      sources,
      this.file,
      this.segments.reduce((sum, { liveCount }) => sum + liveCount, 0),
    );
  }

  private async copyPages(): Promise<void> {
    const columns = new ColumnWriter(this.file);
    const heads: number[] = [];
    for (const segment of this.segments) {
      const rowOf = segment.readRows();
      segment.forEachLive((doc) => columns.add(rowOf(doc)));
      await (segment.deletedCount === 0 ? this.copyStored(segment, heads) : this.repackStored(segment, heads));
    }
    columns.finish(heads);
  }

  /** They lie at the start of a segment. */
  private async copyStored(segment: Segment, heads: number[]): Promise<void> {
    const offsets = segment.readStoredOffsets();
    const end = offsets[segment.size];
    for (let doc = 0; doc < segment.size; doc++) heads.push(this.file.offset + offsets[doc]);
    for (let offset = 0; offset < end; offset += SCAN_BYTES) {
      this.file.body.bytes(segment.file.readUncached(offset, Math.min(SCAN_BYTES, end - offset)));
      if (this.file.isFlushDue) await this.file.flush();
    }
  }

  private async repackStored(segment: Segment, heads: number[]): Promise<void> {
    const [source, target] = [segment.pageScanner(), new StoredPageWriter(this.file)];
    for (let doc = 0; doc < segment.size; doc++) {
      if (segment.deleted[doc]) continue;
      const page = segment.storedPage(doc, source);
      target.addPage(page.head, page.chunks.shapes, page.starts);
      for (let number = 0; number < page.passageCount; number++)
        target.addPassage('', page.passageBytes(number), number >= page.chunks.partCount);
      if (target.pageCount === REPACKED_RUN) heads.push(...target.finish());
      if (this.file.isFlushDue) await this.file.flush();
    }
    heads.push(...target.finish());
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
        if (live === all) this.file.body.bytes(chunk.stored);
        else withoutDeleted(chunk, segment.deleted).writeTo(this.file.body);
        table.push(firstDoc, offset, this.file.offset - offset);
        firstDoc += live;
        if (this.file.isFlushDue) await this.file.flush();
      }
    }
    this.file.section('linkChunks', Float64Array.from(table));
  }
}

function withoutDeleted(chunk: LinkChunk, deleted: Uint8Array): LinkChunkWriter {
  const writer = new LinkChunkWriter();
  const numbers = new Map<number, number>();
  const newNumber = (link: number): number => {
    if (!numbers.has(link)) numbers.set(link, writer.addLink(chunk.targets[link], chunk.text(link)));
    return numbers.get(link) as number;
  };
  chunk.forEachDocument((doc, links) => {
    if (deleted[doc]) return;
    writer.addDocument(links.values.subarray(0, links.length).map(newNumber));
  });
  return writer;
}
