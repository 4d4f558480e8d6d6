import type { BlockWriter } from './BlockWriter.js';
import type { OfficePackage, Relationship } from './OfficePackage.js';
import { attribute, walkXml, type XmlAttributes, type XmlVisitor } from './xml.js';

const BODY_TEXT_LEVEL = 9;
const HYPERLINK_FIELD = /^\s*HYPERLINK\s+"([^"]+)"/;
const TITLE_PLACEHOLDERS = new Map([
  ['ctrTitle', 0],
  ['title', 2],
]);
const RUNNING_PLACEHOLDERS = ['sldNum', 'dt', 'ftr', 'hdr'];

/** Reads the paragraphs and tables of Word and PowerPoint, whose elements have the same names. */
export class OfficeTextReader implements XmlVisitor {
  /** What a tracked change has taken away, the copy of a drawing for older programs, and reading aids. */
  readonly skipped = new Set(['del', 'moveFrom', 'pPrChange', 'rPrChange', 'Fallback', 'rt', 'tabs']);
  private relationships = new Map<string, Relationship>();
  private isHidden = false;
  private hasRunLink = false;
  private field = '';
  private shapeLevel?: number;

  /** `headingLevels` is by the id of a style. */
  constructor(
    private readonly file: OfficePackage,
    private readonly writer: BlockWriter,
    private readonly headingLevels: ReadonlyMap<string, number> = new Map(),
  ) {}

  read(path: string, isBoilerplate = false): void {
    this.relationships = this.file.relationships(path);
    this.writer.isBoilerplate = isBoilerplate;
    walkXml(this.file.part(path), this);
  }

  open(name: string, attributes: XmlAttributes): void {
    const { writer } = this;
    switch (name) {
      case 'p':
        return writer.openParagraph({ level: this.shapeLevel });
      case 'r':
        this.isHidden = false;
        return;
      case 'vanish':
        this.isHidden = !/^(?:0|false|off)$/.test(attribute(attributes, 'val') ?? '');
        return;
      case 'tab':
      case 'ptab':
      case 'br':
      case 'cr':
        return writer.write(' ');
      case 'noBreakHyphen':
        return writer.write('-');
      case 'tbl':
        return writer.openTable();
      case 'tc':
        return writer.openCell();
      case 'ph':
        this.shapeLevel = TITLE_PLACEHOLDERS.get(attributes.type);
        writer.isBoilerplate = RUNNING_PLACEHOLDERS.includes(attributes.type);
        return;
      default:
        this.openLink(name, attributes);
        this.style(name, attributes);
    }
  }

  close(name: string): void {
    const { writer } = this;
    if (name === 'hyperlink' || name === 'fldSimple' || name === 'p' || (name === 'r' && this.hasRunLink)) {
      writer.closeLink();
      this.hasRunLink = false;
    }
    if (name === 'p') writer.closeParagraph();
    else if (name === 'tr') writer.closeRow();
    else if (name === 'tbl') writer.closeTable();
    else if (name === 'sp' || name === 'graphicFrame' || name === 'pic') {
      this.shapeLevel = undefined;
      if (!writer.paragraph) writer.isBoilerplate = false;
    }
  }

  text(text: string, parent: string): void {
    if (parent === 't' && !this.isHidden) this.writer.write(text);
    else if (parent === 'instrText') this.field += text;
  }

  private openLink(name: string, attributes: XmlAttributes): void {
    if (name === 'hyperlink' || name === 'hlinkClick') {
      const link = this.relationships.get(attribute(attributes, 'id') ?? '');
      this.writer.openLink(link?.kind === 'hyperlink' ? link.target : undefined);
      this.hasRunLink = name === 'hlinkClick';
    } else if (name === 'fldSimple' || name === 'fldChar') {
      // A field's instruction comes before its text, and its end has none.
      this.writer.openLink(HYPERLINK_FIELD.exec(attribute(attributes, 'instr') ?? this.field)?.[1]);
      this.field = '';
    }
  }

  private style(name: string, attributes: XmlAttributes): void {
    const { paragraph } = this.writer;
    if (!paragraph) return;
    if (name === 'pStyle') paragraph.level = headingLevel(attribute(attributes, 'val') ?? '', this.headingLevels);
    else if (name === 'outlineLvl') paragraph.level = outlineLevel(attributes);
    else if (name === 'numPr') paragraph.depth = 1;
    else if (name === 'ilvl') paragraph.depth = (Number(attribute(attributes, 'val')) || 0) + 1;
  }
}

export function outlineLevel(attributes: XmlAttributes): number | undefined {
  const level = Number(attribute(attributes, 'val'));
  return level < BODY_TEXT_LEVEL ? level + 1 : undefined;
}

/** By a style's id or its built-in name, which is English in every language. */
export function headingLevel(style: string, known?: ReadonlyMap<string, number>): number | undefined {
  return known?.get(style) ?? (/^title$/i.test(style) ? 0 : Number(/^heading ?(\d)$/i.exec(style)?.[1]) || undefined);
}
