import type { Extractor } from '../Extractor.js';
import { fileDocument, fileDate } from '../fileDocument.js';
import { damaged, EncryptedError } from '../unreadable.js';
import { BlockWriter } from './BlockWriter.js';
import { attribute, elementsNamed, firstTexts, walkXml, type XmlAttributes, type XmlVisitor } from './xml.js';
import { readParts, zipContents } from './zip.js';

const FORMAT = 'OpenDocument file';
const TEXT_PARTS = /^(?:content|meta|meta-inf\/manifest)\.xml$/;

export const odtExtractor = openDocumentExtractor('odt', 'text');
export const odsExtractor = openDocumentExtractor('ods', 'spreadsheet');
export const odpExtractor = openDocumentExtractor('odp', 'presentation');

function openDocumentExtractor(type: string, kind: string): Extractor {
  const mediaType = `application/vnd.oasis.opendocument.${kind}`;
  return {
    type,
    group: 'office',
    version: 1,
    mediaTypes: [mediaType, `${mediaType}-template`],
    fileExtensions: [`.${type}`],
    hasSignature: (bytes) => zipContents(bytes).mediaType.startsWith(mediaType),

    extract(bytes, origin) {
      const parts = readParts(bytes, TEXT_PARTS, FORMAT);
      if (elementsNamed(parts.get('meta-inf/manifest.xml'), 'encryption-data').length > 0) throw new EncryptedError();
      if (!parts.has('content.xml')) throw damaged(FORMAT);
      const writer = new BlockWriter();
      walkXml(parts.get('content.xml'), new ContentReader(writer, kind === 'spreadsheet'));
      const meta = firstTexts(parts.get('meta.xml'));
      return fileDocument(origin, {
        type,
        title: meta.get('title'),
        heading: kind === 'spreadsheet' ? '' : writer.title,
        description: meta.get('description') ?? meta.get('subject'),
        language: meta.get('language'),
        date: fileDate(meta.get('creation-date')),
        modified: fileDate(meta.get('date')),
        keywords: { author: [meta.get('initial-creator') ?? ''] },
        blocks: writer.blocks,
        links: writer.links,
      });
    },
  };
}

/** A row or cell that is marked as repeated is read once, since a sheet repeats its empty ones a million times. */
class ContentReader implements XmlVisitor {
  /** Deleted text, comments, the marks of notes, and what is not text. */
  readonly skipped = new Set(['tracked-changes', 'annotation', 'note-citation', 'ruby-text', 'binary-data', 'script']);
  private readonly titleStyles = new Set(['Title']);
  private lists = 0;
  private isInSlideTitle = false;

  constructor(
    private readonly writer: BlockWriter,
    private readonly namesTables: boolean,
  ) {}

  open(name: string, attributes: XmlAttributes): void {
    const { writer } = this;
    switch (name) {
      case 'style':
        if (attribute(attributes, 'parent-style-name') === 'Title')
          this.titleStyles.add(attribute(attributes, 'name') ?? '');
        return;
      case 'h':
        return writer.openParagraph({ level: Number(attribute(attributes, 'outline-level')) || 1 });
      case 'p': {
        const isTitle = this.titleStyles.has(attribute(attributes, 'style-name') ?? '');
        return writer.openParagraph({ level: isTitle ? 0 : this.isInSlideTitle ? 2 : undefined, depth: this.lists });
      }
      case 's':
      case 'tab':
      case 'line-break':
        return writer.write(' ');
      case 'a':
        // A relative address starts inside the file, as if that were a folder.
        return writer.openLink(attribute(attributes, 'href')?.replace(/^\.\.\//, ''));
      case 'list':
        return void this.lists++;
      case 'frame':
        this.isInSlideTitle = attribute(attributes, 'class') === 'title';
        return;
      case 'table':
        if (this.namesTables) writer.writeParagraph(attribute(attributes, 'name') ?? '', 2);
        return writer.openTable();
      case 'table-cell':
        return writer.openCell();
    }
  }

  close(name: string): void {
    if (name === 'p' || name === 'h') this.writer.closeParagraph();
    else if (name === 'a') this.writer.closeLink();
    else if (name === 'list') this.lists--;
    else if (name === 'frame') this.isInSlideTitle = false;
    else if (name === 'table-row') this.writer.closeRow();
    else if (name === 'table') this.writer.closeTable();
  }

  text(text: string, parent: string): void {
    // A picture's description lies in the middle of a sentence.
    if (parent !== 'desc' && parent !== 'title') this.writer.write(text);
  }
}
