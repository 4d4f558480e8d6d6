import type { Extractor } from '../Extractor.js';
import { fileDocument } from '../fileDocument.js';
import { BlockWriter } from './BlockWriter.js';
import { OfficePackage } from './OfficePackage.js';
import { headingLevel, OfficeTextReader, outlineLevel } from './OfficeTextReader.js';
import { attribute, walkXml } from './xml.js';
import { zipContents } from './zip.js';

export const docxExtractor: Extractor = {
  type: 'docx',
  group: 'office',
  version: 1,
  mediaTypes: [
    'application/vnd.openxmlformats-officedocument.wordprocessingml.document',
    'application/vnd.openxmlformats-officedocument.wordprocessingml.template',
    'application/vnd.ms-word.document.macroenabled.12',
  ],
  fileExtensions: ['.docx', '.docm', '.dotx'],
  hasSignature: (bytes) => zipContents(bytes).names.some((name) => name.startsWith('word/document')),

  extract(bytes, origin) {
    const file = new OfficePackage(bytes, 'word/document.xml', /^word\/(?:diagrams\/)?[^/]+\.xml$/, 'Word file');
    const writer = new BlockWriter();
    const reader = new OfficeTextReader(file, writer, headingStyles(file.part(file.related(file.main, 'styles')[0])));
    for (const path of [file.main, ...file.related(file.main, 'diagramData', 'footnotes', 'endnotes')])
      reader.read(path);
    for (const path of file.related(file.main, 'header', 'footer')) reader.read(path, true);
    const { blocks, links, title: heading } = writer;
    return fileDocument(origin, { type: 'docx', ...file.metadata(), heading, blocks, links });
  },
};

/** The level of each style that makes a heading, by its id. */
function headingStyles(styles: Uint8Array | undefined): Map<string, number> {
  const levels = new Map<string, number>();
  let id = '';
  let level: number | undefined;
  walkXml(styles, {
    open(name, attributes) {
      const value = attribute(attributes, 'val') ?? '';
      if (name === 'style') [id, level] = [attribute(attributes, 'styleId') ?? '', undefined];
      else if (name === 'name') level = headingLevel(value);
      // A subtitle is based on the title, and is none.
      else if (name === 'basedOn') level ??= levels.get(value) || undefined;
      else if (name === 'outlineLvl' && level !== 0) level = outlineLevel(attributes);
    },
    close: (name) => void (name === 'style' && level !== undefined && levels.set(id, level)),
  });
  return levels;
}
