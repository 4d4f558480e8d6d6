import { type ContentSelectors, FlagBit, type PageLogReader } from '../../../common/index.js';
import type { IndexedPage } from '../../IndexedPage.js';
import type { DocumentReader, LinkBatch, PageSet } from '../../signals/PageSet.js';
import { SKETCH_BYTES } from '../../signals/sketch.js';
import { KeyTable } from '../../support/KeyTable.js';
import { readDocuments } from '../building/readDocuments.js';
import type { Aliases } from '../reading/Aliases.js';
import { Segment } from '../reading/Segment.js';

/** Numbers the documents of all segments in one run, as pages. Each segment is a bucket. */
export class SegmentPages implements PageSet {
  readonly bucketStarts: number[] = [];
  readonly size: number;
  readonly isLive: Uint8Array;
  readonly isPrivate: Uint8Array;
  readonly hostNames: string[];
  private joinedKeys?: Float64Array;
  private joinedHosts?: Uint32Array;

  constructor(
    readonly segments: readonly Segment[],
    private readonly aliases: Aliases,
    private readonly log: PageLogReader,
    private readonly selectors: ContentSelectors,
  ) {
    this.size = segments.reduce((base, segment) => {
      this.bucketStarts.push(base);
      return base + segment.size;
    }, 0);
    this.isLive = this.join(Uint8Array, ({ deleted }) => deleted.map((isDeleted) => 1 - isDeleted));
    this.isPrivate = this.join(Uint8Array, (segment) =>
      segment.readFlags().map((bits) => (bits & FlagBit.private ? 1 : 0)),
    );
    this.hostNames = [...new Set(segments.flatMap(({ hostNames }) => hostNames))];
  }

  get keys(): Float64Array {
    return (this.joinedKeys ??= this.join(Float64Array, (segment) => segment.readKeys()));
  }

  /** They are the widest column, and are read again if they are asked for. */
  forgetKeys(): void {
    this.joinedKeys = undefined;
  }

  get hosts(): Uint32Array {
    if (this.joinedHosts) return this.joinedHosts;
    const hostNumbers = new Map(this.hostNames.map((host, number) => [host, number]));
    return (this.joinedHosts = this.join(Uint32Array, ({ hosts, hostNames }) => {
      const numbers = hostNames.map((host) => hostNumbers.get(host) as number);
      return new Uint32Array(hosts).map((own) => numbers[own]);
    }));
  }

  *labels(): Generator<[number, IndexedPage]> {
    for (const [number, segment] of this.segments.entries()) {
      // The columns of fields are large, so they are kept only while their segment is read.
      const reader = new Segment({ file: segment.names.file }, () => segment.file);
      const store = reader.pageScanner();
      for (let doc = 0; doc < segment.size; doc++)
        if (!segment.deleted[doc])
          yield [this.bucketStarts[number] + doc, reader.page(doc, reader.storedPage(doc, store))];
      segment.file.forget();
    }
  }

  readonly documents: DocumentReader = (pages) => {
    const sequences = this.join(Float64Array, (segment) => segment.readSequences());
    const bySequence = new Map(pages.map((page) => [sequences[page], page]));
    const records = this.log.getEach([...bySequence.keys()].sort((a, b) => a - b));
    return readDocuments(records, this.selectors, ({ sequence }) => bySequence.get(sequence) as number);
  };

  *linkBatches(): Generator<LinkBatch> {
    const livePages = new KeyTable(this.keys, (page) => this.isLive[page] === 1);
    for (const [number, segment] of this.segments.entries()) {
      const base = this.bucketStarts[number];
      for (const chunk of segment.linkChunks()) {
        const targets = new Int32Array(chunk.targets.length);
        for (let link = 0; link < targets.length; link++)
          targets[link] = livePages.indexOf(this.aliases.resolve(chunk.targets[link]));
        yield {
          targets,
          forEachPage: (visit) => chunk.forEachDocument((doc, links) => visit(base + doc, links)),
          writeText: (link, writer) => writer.bytes(chunk.bytes, chunk.textStarts[link], chunk.textEnds[link]),
        };
      }
    }
  }

  readSketches(pages: Uint32Array): Uint8Array {
    const sketches = new Uint8Array(pages.length * SKETCH_BYTES);
    let at = 0;
    this.segments.forEach((segment, number) => {
      const base = this.bucketStarts[number];
      let own: Uint8Array | undefined;
      for (; at < pages.length && pages[at] < base + segment.size; at++) {
        own ??= segment.readSketches();
        const start = (pages[at] - base) * SKETCH_BYTES;
        sketches.set(own.subarray(start, start + SKETCH_BYTES), at * SKETCH_BYTES);
      }
    });
    return sketches;
  }

  /** One column over all segments. */
  private join<Column extends { set(values: ArrayLike<number>, offset: number): void }>(
    type: new (length: number) => Column,
    columnOf: (segment: Segment) => ArrayLike<number>,
  ): Column {
    const column = new type(this.size);
    this.segments.forEach((segment, number) => column.set(columnOf(segment), this.bucketStarts[number]));
    return column;
  }
}
