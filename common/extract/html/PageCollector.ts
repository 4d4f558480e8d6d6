import { BOILERPLATE } from '../../document/blockColumns.js';
import { Blocks } from '../../document/Blocks.js';
import { type ContentSelectors, SelectorMatcher } from '../../platform/ContentSelectors.js';
import type { Attributes } from './Attributes.js';
import { DateMarkup } from './dates/DateMarkup.js';
import { verdictOn } from './decoration.js';
import type { Tag } from './ElementVisitor.js';
import { FieldCollector } from './FieldCollector.js';
import type { HtmlReader, PageListener } from './HtmlReader.js';
import { leadsToPage } from './links.js';
import { MetadataCollector } from './MetadataCollector.js';
import { PictureCollector } from './PictureCollector.js';
import { Output, type Suspicion, Verdict } from './vocabulary.js';

/** Has a reader go through its page, and collects what the kernel does not. */
export class PageCollector implements PageListener {
  readonly metadata = new MetadataCollector();
  readonly dates = new DateMarkup();
  readonly fields?: FieldCollector;
  /** The distinct texts that were taken out and might be words. */
  private readonly setAside = new Set<string>();
  readonly pictures = new PictureCollector(this.setAside);
  private readonly keep?: SelectorMatcher;
  private readonly drop?: SelectorMatcher;

  constructor(
    private readonly reader: HtmlReader,
    selectors?: ContentSelectors,
  ) {
    if (selectors?.keep.length) this.keep = new SelectorMatcher(selectors.keep);
    if (selectors?.drop.length) this.drop = new SelectorMatcher(selectors.drop);
    if (selectors?.fields) this.fields = new FieldCollector(selectors.fields);
  }

  get hasSelectors(): boolean {
    return this.keep !== undefined || this.drop !== undefined;
  }

  collect(): Blocks {
    const { reader, setAside } = this;
    const isOwnerChosen = reader.read(this) || undefined;
    for (const [, script] of reader.notes(Output.linkedData)) this.dates.linkedData.push(script);
    const asideLine = setAside.size > 0 ? reader.addLine([...setAside].join(' · ')) : undefined;
    const text = reader.text(Output.text).slice(0, -1);
    const codes = reader.bytes(Output.codes);
    if (asideLine !== undefined) codes[asideLine] |= BOILERPLATE;
    for (const line of this.pictures.repeats(text, codes)) codes[line] |= BOILERPLATE;
    return new Blocks({
      text,
      codes,
      levels: reader.bytes(Output.levels),
      verbatim: Buffer.from(reader.text(Output.verbatim)),
      notes: {
        anchors: reader.notes(Output.anchors),
        definitions: reader.notes(Output.definitions),
        emphasis: reader.notes(Output.emphasis),
        isOwnerChosen,
      },
    });
  }

  describe(tag: Tag, attributes: Attributes, line: number, inNoscript: boolean): boolean {
    if (!attributes.isEmpty) this.dates.open(tag, attributes, line);
    this.metadata.open(tag, attributes, inNoscript);
    return tag.name === 'link' && leadsToPage(attributes);
  }

  drops(tag: Tag, attributes: Attributes, depth: number): boolean {
    return this.drop?.matches(tag, attributes, depth) ?? false;
  }

  keeps(tag: Tag, attributes: Attributes, depth: number): boolean {
    return this.keep?.matches(tag, attributes, depth) ?? false;
  }

  judge(suspicion: Suspicion, text: string, followsWord: boolean): Verdict {
    const verdict = verdictOn(suspicion, text, followsWord);
    if (verdict === Verdict.setAside) this.setAside.add(text);
    return verdict;
  }

  addPicture(attributes: Attributes, isInLink: boolean): boolean {
    return this.pictures.add(attributes, isInLink);
  }

  placePictures(hasRoom: boolean): void {
    for (const text of this.pictures.waiting.splice(0)) {
      if (hasRoom) this.pictures.lines.add(this.reader.addLine(text));
      else this.setAside.add(text);
    }
  }
}
