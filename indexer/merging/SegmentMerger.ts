import { ColumnWriter } from '../format/ColumnWriter.js';
import { type LinkChunk, LinkChunkWriter } from '../format/linkChunk.js';
import type { Segment } from '../reading/Segment.js';
import { mergeTerms } from './mergeTerms.js';
import type { StreamedFile } from './StreamedFile.js';

/** Streams the live documents of several segments into one. Nothing of a deleted document is carried over. */
export class SegmentMerger {
  constructor(
    private readonly segments: readonly Segment[],
    private readonly file: StreamedFile,
  ) {}

  async merge(): Promise<void> {
    const lengths = await this.copyPages();
    await this.copyLinks();
    let next = 0;
    const sources = this.segments.map(({ file, deleted }) => ({
      file,
      newDocs: Int32Array.from(deleted, (isDeleted) => (isDeleted ? -1 : next++)),
    }));
    await mergeTerms(sources, this.file, lengths);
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
        if (this.file.isFlushDue) await this.file.flush();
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
        if (this.file.isFlushDue) await this.file.flush();
      }
    }
    this.file.section('linkChunks', Float64Array.from(table));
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
