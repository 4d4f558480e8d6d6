import type { Extractor } from '../Extractor.js';
import { fileDocument } from '../fileDocument.js';
import { TextBudget } from '../limits.js';
import { BlockWriter } from './BlockWriter.js';
import { type CellFormat, cellFormats, showNumber } from './cellFormats.js';
import { OfficePackage } from './OfficePackage.js';
import { attribute, elementsNamed, walkXml, type XmlAttributes } from './xml.js';
import { zipContents } from './zip.js';

const TEXT_PARTS = /^xl\/(?:worksheets\/[^/]+|workbook\d*|sharedstrings\d*|styles\d*)\.xml$/;
const READING_AIDS = new Set(['rPh']);

interface Workbook {
  file: OfficePackage;
  strings: string[];
  formats: CellFormat[];
  countsFrom1904: boolean;
}

export const xlsxExtractor: Extractor = {
  type: 'xlsx',
  group: 'office',
  version: 1,
  mediaTypes: [
    'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet',
    'application/vnd.ms-excel.sheet.macroenabled.12',
  ],
  fileExtensions: ['.xlsx', '.xlsm'],
  hasSignature: (bytes) => zipContents(bytes).names.includes('xl/workbook.xml'),

  extract(bytes, origin) {
    const file = new OfficePackage(bytes, 'xl/workbook.xml', TEXT_PARTS, 'Excel file');
    const main = file.part(file.main);
    const workbook = {
      file,
      strings: sharedStrings(file.part(file.related(file.main, 'sharedStrings').at(0) ?? 'xl/sharedstrings.xml')),
      formats: cellFormats(file.part(file.related(file.main, 'styles').at(0))),
      countsFrom1904: elementsNamed(main, 'workbookPr').some(({ date1904 }) => /^(?:1|true)$/.test(date1904)),
    };
    const relationships = file.relationships(file.main);
    const namesByPath = new Map(
      elementsNamed(main, 'sheet')
        .filter(({ state = 'visible' }) => state === 'visible')
        .map((sheet) => [relationships.get(attribute(sheet, 'id') ?? '')?.target ?? '', sheet.name ?? '']),
    );
    const writer = new BlockWriter();
    for (const [path, name] of namesByPath) {
      writer.writeParagraph(name, 2);
      readSheet(workbook, path, writer);
    }
    // The name of a sheet says less than that of its file.
    const { blocks, links } = writer;
    return fileDocument(origin, { type: 'xlsx', ...file.metadata(), heading: '', blocks, links });
  },
};

function sharedStrings(part: Uint8Array | undefined): string[] {
  const strings: string[] = [];
  const budget = new TextBudget();
  walkXml(part, {
    skipped: READING_AIDS,
    open(name) {
      if (name !== 'si') return;
      budget.spend(0);
      strings.push('');
    },
    text(text, parent) {
      if (parent !== 't' || strings.length === 0) return;
      budget.spend(text.length, 0);
      strings[strings.length - 1] += text;
    },
  });
  return strings;
}

/** A formula is not computed: its cell has the value that was saved with it. */
function readSheet(workbook: Workbook, path: string, writer: BlockWriter): void {
  const relationships = workbook.file.relationships(path);
  let cell: XmlAttributes = {};
  let value = '';
  writer.openTable();
  walkXml(workbook.file.part(path), {
    skipped: READING_AIDS,
    open(name, attributes) {
      if (name === 'c') [cell, value] = [attributes, ''];
      if (name !== 'hyperlink') return;
      writer.openLink(relationships.get(attribute(attributes, 'id') ?? '')?.target);
      writer.closeLink();
    },
    text: (text, parent) => void ((parent === 'v' || parent === 't') && (value += text)),
    close(name) {
      if (name === 'row') writer.closeRow();
      if (name !== 'c' || value === '') return;
      writer.openCell(columnOf(cell.r));
      writer.writeParagraph(showCell(workbook, cell, value));
    },
  });
  writer.closeTable();
}

function showCell(
  { strings, formats, countsFrom1904 }: Workbook,
  { t = 'n', s }: XmlAttributes,
  value: string,
): string {
  if (t === 'n') return showNumber(value, formats[Number(s)], countsFrom1904);
  if (t === 'b') return value === '1' ? 'TRUE' : 'FALSE';
  const text = t === 's' ? (strings[Number(value)] ?? '') : t === 'e' ? '' : value;
  // Control characters, such as a carriage return, are escaped so.
  return text.includes('_x00') ? text.replace(/_x00[01][\dA-F]_/g, ' ') : text;
}

/** From 0, of a reference such as `C7`. */
function columnOf(reference = ''): number {
  let column = 0;
  for (let at = 0; reference[at] >= 'A'; at++) column = column * 26 + reference.charCodeAt(at) - 64;
  return column - 1;
}
