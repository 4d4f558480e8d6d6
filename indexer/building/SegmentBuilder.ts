import {
  guessLanguage,
  hashText,
  hostOf,
  type Lexicon,
  type Link,
  type PageContent,
  type ParsedPage,
  stemmingLanguage,
  targetOf,
  urlKey,
} from '../../common/index.js';
import { ColumnWriter, NOARCHIVE_FLAG, PRIVATE_FLAG } from '../format/ColumnWriter.js';
import { Field } from '../format/fields.js';
import { IndexFileWriter } from '../format/IndexFileWriter.js';
import { LinkChunkWriter } from '../format/linkChunk.js';
import { type PartStart, type Passage, writeStoredPage } from '../format/storedPage.js';
import { TermWriter } from '../format/TermWriter.js';
import { Inverter, MAX_DISTINCT_WORDS } from './Inverter.js';
import { layOut, type PageLayout, type Part } from './pageLayout.js';
import type { PackedPage } from './readPage.js';
import { Sketch } from './sketch.js';
import { siteTerms, urlWords } from './urlTerms.js';

/** What parts the name of a page from that of its site. */
const TITLE_DIVIDER = / [-–—|·»] /;

/** Turns pages into the bytes of one segment. */
export class SegmentBuilder {
  private readonly file = new IndexFileWriter();
  private readonly columns = new ColumnWriter(this.file);
  private readonly links = new LinkChunkWriter();
  private readonly targetHashes = new Map<string, number>();
  private readonly sketch = new Sketch();
  private readonly inverter: Inverter;
  /** A line for each page that was not indexed in full. */
  readonly problems: string[] = [];

  constructor(lexicon: Lexicon) {
    this.inverter = new Inverter(lexicon);
  }

  get pageCount(): number {
    return this.columns.count;
  }

  /** Roughly what building holds in memory. */
  get heldBytes(): number {
    return this.inverter.tokenCount * 32 + this.file.offset + this.targetHashes.size * 400;
  }

  add({ key, sequence, header }: PackedPage, { content, links }: ParsedPage, template: ReadonlySet<number>): void {
    const { url, fetchedAt } = header;
    const { title, description } = content;
    const language = content.language || guessLanguage(content.text || title);
    const layout = layOut(content, template);
    this.inverter.startDocument(stemmingLanguage(language));
    const starts = this.invert(url, content, layout);
    if (this.inverter.isCutShort)
      this.problems.push(`${url} has over ${MAX_DISTINCT_WORDS} distinct words, so its end is not searchable.`);
    this.columns.add({
      key: hashText(key),
      sequence,
      host: hostOf(url),
      language,
      flags: (header.private ? PRIVATE_FLAG : 0) | (header.noarchive ? NOARCHIVE_FLAG : 0),
      titleHash: title === '' ? 0 : hashText(title) >>> 0 || 1,
      lengths: this.inverter.endDocument(),
      sketch: this.sketch.take(),
    });
    const furniture: Passage[] =
      layout.furniture.length > 0 ? [{ text: layout.furniture.join('\n'), sections: [] }] : [];
    writeStoredPage(this.file.body, { url, title, description, fetchedAt, starts }, [...layout.parts, ...furniture]);
    this.addLinks(links);
  }

  finish(): Uint8Array[] {
    const { file } = this;
    const lengths = this.columns.finish();
    const offset = file.offset;
    this.links.writeTo(file.body);
    file.section('linkChunks', Float64Array.of(0, offset, file.offset - offset));
    this.inverter.writeTerms(new TermWriter(file, lengths));
    return file.finish();
  }

  private invert(url: string, content: PageContent, { parts, emphasis, furniture }: PageLayout): PartStart[] {
    const { inverter } = this;
    inverter.startField(Field.title);
    for (const name of content.title.split(TITLE_DIVIDER)) inverter.addName(name);
    this.addBlocks(Field.description, [content.description]);
    this.addBlocks(Field.url, [urlWords(targetOf(url))]);
    const headings = this.addParts(Field.headings, parts, (part) => this.addPieces(part, true));
    const definitions = this.addParts(Field.definitions, parts, (part) => {
      for (const text of part.definitions) {
        inverter.addName(text);
        inverter.endBlock();
      }
    });
    this.addBlocks(Field.emphasis, emphasis);
    const body = this.addParts(Field.body, parts, (part) => this.addPieces(part, false));
    inverter.startFurniture();
    // A page that is all furniture must still differ from other such pages.
    for (const line of furniture) inverter.addBlock(line, parts.length === 0 ? this.sketch : undefined);
    for (const term of siteTerms(url)) inverter.addLiteral(term);
    return parts.map((_, part) => [headings[part], definitions[part], body[part]]);
  }

  private addBlocks(field: number, blocks: string[]): void {
    this.inverter.startField(field);
    for (const block of blocks) this.inverter.addBlock(block);
  }

  /** Gives the position at which each part begins. */
  private addParts(field: number, parts: Part[], addPart: (part: Part) => void): number[] {
    this.inverter.startField(field);
    return parts.map((part) => {
      const start = this.inverter.position;
      addPart(part);
      return start;
    });
  }

  private addPieces({ pieces }: Part, wantsHeadings: boolean): void {
    for (const { text, isHeading, endsLine } of pieces) {
      if (isHeading !== wantsHeadings) continue;
      if (isHeading) this.inverter.addName(text, this.sketch);
      else this.inverter.addText(text, this.sketch);
      if (endsLine) this.inverter.endBlock();
    }
  }

  private addLinks(links: Link[]): void {
    this.links.addDocument(
      links.map(({ url, text }) => {
        let target = this.targetHashes.get(url);
        if (target === undefined) this.targetHashes.set(url, (target = hashText(urlKey(url))));
        return this.links.link(target, text);
      }),
    );
  }
}
