import { transcode } from 'node:buffer';
import {
  hashText,
  IntList,
  packFlags,
  type PageRecord,
  type DocumentUnits,
  SCHEMA,
  SpellingTable,
  stemmingLanguage,
  urlKey,
} from '../../../common/index.js';
import { ColumnWriter } from '../format/ColumnWriter.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import { LinkChunkWriter } from '../format/linkChunk.js';
import type { Outline } from '../format/storedPage.js';
import { StoredPageWriter } from '../format/StoredPageWriter.js';
import { TermWriter } from '../format/TermWriter.js';
import { fieldSource } from './fieldSource.js';
import { Inverter, MAX_DISTINCT_WORDS } from './Inverter.js';
import { invertPage } from './invertPage.js';
import { layOut } from './pageLayout.js';
import { type Piece, piecesOf, shapesOf } from './PartCutter.js';
import { Sketch } from '../../signals/sketch.js';
import { siteTerms } from './urlTerms.js';
import type { Workbench } from './Workbench.js';

const LINE_BREAK = 0x0a;

export type PageLabel = Pick<PageRecord, 'key' | 'sequence' | 'header'>;

/** Turns pages into the bytes of one segment. */
export class SegmentBuilder {
  private readonly file = new IndexFileWriter();
  private readonly columns = new ColumnWriter(this.file);
  private readonly stored = new StoredPageWriter(this.file);
  private readonly links = new LinkChunkWriter();
  /** Each distinct URL with its text has the same number here as in `links`. */
  private readonly knownLinks = new SpellingTable();
  private readonly pageLinks = new IntList();
  private readonly sketch = new Sketch();
  private readonly inverter: Inverter;
  private joined = new Uint16Array(1 << 14);

  /** `problems` gets a line for each page that was not indexed in full. */
  constructor(
    bench: Workbench,
    private readonly problems: string[],
  ) {
    this.inverter = new Inverter(bench);
  }

  get pageCount(): number {
    return this.columns.count;
  }

  /** Roughly what building holds in memory. */
  get heldBytes(): number {
    return this.inverter.tokenCount * 20 + this.file.offset + this.knownLinks.units.byteLength;
  }

  add({ key, sequence, header }: PageLabel, page: DocumentUnits, template: ReadonlySet<number>): void {
    const { url, fetchedAt } = header;
    const layout = layOut(page, template);
    const source = fieldSource(header, page, layout, template);
    const { title, description, language } = source.document;
    this.inverter.startDocument(stemmingLanguage(language));
    const starts = invertPage(this.inverter, this.sketch, source, page, layout);
    for (const term of siteTerms(url)) this.inverter.addLiteral(term);
    if (this.inverter.isCutShort)
      this.problems.push(`${url} has over ${MAX_DISTINCT_WORDS} distinct words, so its end is not searchable.`);
    this.columns.add({
      key: hashText(key),
      sequence,
      fields: SCHEMA.valuesOf(source),
      flags: packFlags(header),
      lengths: this.inverter.endDocument(),
      sketch: this.sketch.take(),
    });
    this.stored.addPage({ url, title, description, fetchedAt, sequence }, shapesOf(layout.parts), starts);
    for (const part of layout.parts) this.addPassage(page, piecesOf(part), part.outline);
    if (layout.boilerplate.length > 0) this.addPassage(page, layout.boilerplate, { sections: [] });
    this.addLinks(page);
  }

  finish(): Uint8Array[] {
    const { file } = this;
    this.columns.finish(this.stored.finish());
    const offset = file.offset;
    this.links.writeTo(file.body);
    file.section('linkChunks', Float64Array.of(0, offset, file.offset - offset));
    this.inverter.writeTerms(new TermWriter(file, this.pageCount));
    return file.finish();
  }

  /** Most pieces follow each other in the page, and are copied in one go. */
  private addPassage({ units }: DocumentUnits, pieces: Piece[], outline: Outline): void {
    const most = pieces[pieces.length - 1].end - pieces[0].start + 1;
    if (most > this.joined.length) this.joined = new Uint16Array(most);
    let length = 0;
    for (let at = 0; at < pieces.length; at++) {
      const { start } = pieces[at];
      while (at + 1 < pieces.length && pieces[at + 1].start === pieces[at].end + 1) at++;
      const { end, endsLine } = pieces[at];
      this.joined.set(units.subarray(start, end), length);
      length += end - start;
      if (endsLine) this.joined[length++] = LINE_BREAK;
    }
    const text = transcode(new Uint8Array(this.joined.buffer, 0, length * 2), 'utf16le', 'utf8');
    this.stored.addPassage(Buffer.from(`${JSON.stringify(outline)}\n`), text);
  }

  private addLinks({ blocks, all, units }: DocumentUnits): void {
    const { knownLinks, pageLinks } = this;
    pageLinks.length = 0;
    for (let start = blocks.text.length + 1; start < units.length;) {
      const urlEnd = all.indexOf('\t', start);
      const end = all.indexOf('\t', urlEnd + 1);
      const known = knownLinks.size;
      const link = knownLinks.numberOf(units, start, end, 0);
      if (link === known) this.links.addLink(hashText(urlKey(all.slice(start, urlEnd))), all.slice(urlEnd + 1, end));
      pageLinks.push(link);
      start = end + 1;
    }
    this.links.addDocument(pageLinks);
  }
}
