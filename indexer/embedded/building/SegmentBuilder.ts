import {
  hashText,
  packFlags,
  type PageRecord,
  type DocumentUnits,
  SCHEMA,
  stemmingLanguage,
} from '../../../common/index.js';
import { ColumnWriter } from '../format/ColumnWriter.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import type { Outline } from '../format/storedPage.js';
import { StoredPageWriter } from '../format/StoredPageWriter.js';
import { fieldSource } from './fieldSource.js';
import { Inverter, MAX_DISTINCT_WORDS } from './Inverter.js';
import { invertPage } from './invertPage.js';
import { LinkCollector } from './LinkCollector.js';
import { layOut } from './pageLayout.js';
import { shapesOf } from './PartCutter.js';
import { siteTerms } from './urlTerms.js';
import type { Workbench } from './Workbench.js';

const NO_OUTLINE = `${JSON.stringify({ sections: [] } satisfies Outline)}\n`;

export type PageLabel = Pick<PageRecord, 'key' | 'sequence' | 'header'>;

/** Turns pages into the bytes of one segment. */
export class SegmentBuilder {
  private readonly file: IndexFileWriter;
  private readonly columns: ColumnWriter;
  private readonly stored: StoredPageWriter;
  private readonly links = new LinkCollector();
  private readonly inverter: Inverter;

  /** `problems` gets a line for each page that was not indexed in full. */
  constructor(
    private readonly bench: Workbench,
    private readonly problems: string[],
    expectedBytes: number,
  ) {
    this.file = new IndexFileWriter(expectedBytes);
    this.columns = new ColumnWriter(this.file);
    this.stored = new StoredPageWriter(this.file);
    this.inverter = new Inverter(bench);
  }

  get pageCount(): number {
    return this.columns.count;
  }

  /** Roughly what building holds in memory. */
  get heldBytes(): number {
    return this.inverter.tokenCount * 20 + this.file.offset + this.links.heldBytes;
  }

  add({ key, sequence, header }: PageLabel, page: DocumentUnits, template: ReadonlySet<number>): void {
    const { url, fetchedAt } = header;
    const layout = layOut(page, template);
    const source = fieldSource(header, page, layout, template);
    const { title, description, language } = source.document;
    this.inverter.startDocument(stemmingLanguage(language));
    const starts = invertPage(this.inverter, source, page, layout);
    for (const term of siteTerms(url)) this.inverter.addLiteral(term);
    if (this.inverter.isCutShort)
      this.problems.push(`${url} has over ${MAX_DISTINCT_WORDS} distinct words, so its end is not searchable.`);
    this.columns.add({
      key: hashText(key),
      sequence,
      fields: SCHEMA.valuesOf(source),
      flags: packFlags(header),
      lengths: this.inverter.endDocument(),
      sketch: this.bench.sketch(),
    });
    this.stored.addPage({ url, title, description, fetchedAt, sequence }, shapesOf(layout.parts), starts);
    for (const { outline, chunks } of layout.parts)
      this.stored.addPassage(`${JSON.stringify(outline)}\n`, this.bench.encode(chunks), false);
    if (layout.boilerplate.length > 0)
      this.stored.addPassage(NO_OUTLINE, this.bench.encode([{ pieces: layout.boilerplate }]), true);
    this.links.add(page.linkList);
  }

  finish(): Uint8Array[] {
    const { file } = this;
    this.columns.finish(this.stored.finish());
    const offset = file.offset;
    this.links.chunk.writeTo(file.body);
    file.section('linkChunks', Float64Array.of(0, offset, file.offset - offset));
    this.inverter.writeTerms(file);
    return file.finish();
  }
}
