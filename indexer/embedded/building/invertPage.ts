import { type FieldSource, type DocumentUnits, SCHEMA, TITLE_DIVIDER } from '../../../common/index.js';
import type { ChunkStarts } from '../format/storedPage.js';
import type { Inverter } from './Inverter.js';
import type { PageLayout } from './pageLayout.js';
import type { Chunk, Piece } from './PartCutter.js';

/** Gives the inverter a page's fields, and its boilerplate last. Returns where each chunk of the content starts. */
export function invertPage(
  inverter: Inverter,
  source: FieldSource,
  page: DocumentUnits,
  { parts, emphasis, boilerplate }: PageLayout,
): ChunkStarts {
  inverter.turnTo(page.blocks.text);
  const starts: ChunkStarts = [[], [], []];
  const addChunks = (column: number, addChunk: (chunk: Chunk) => void): void => {
    for (const { chunks } of parts) {
      for (const chunk of chunks) {
        starts[column].push(inverter.position);
        addChunk(chunk);
      }
    }
  };
  SCHEMA.text.forEach(({ name, texts }, field) => {
    inverter.startField(field);
    switch (name) {
      case 'title':
        return source.document.title.split(TITLE_DIVIDER).forEach((text) => inverter.addText(text, true));
      case 'headings':
        return addChunks(0, (chunk) => addPieces(inverter, chunk.pieces, true, true));
      case 'definitions':
        return addChunks(1, (chunk) => chunk.definitions.forEach((text) => inverter.addBlock(text, true)));
      case 'emphasis':
        return emphasis.forEach((text) => inverter.addBlock(text));
      case 'body':
        return addChunks(2, (chunk) => addPieces(inverter, chunk.pieces, false, true));
      default:
        return texts?.(source).forEach((text) => inverter.addBlock(text));
    }
  });
  inverter.startBoilerplate();
  if (source.sharedTitle) inverter.addBlock(source.sharedTitle);
  // A page that is all boilerplate must still differ from other such pages.
  addPieces(inverter, boilerplate, false, parts.length === 0);
  return starts;
}

function addPieces(inverter: Inverter, pieces: Piece[], wantsHeadings: boolean, isSketched: boolean): void {
  for (const { start, end, isHeading, endsLine } of pieces) {
    if (isHeading !== wantsHeadings) continue;
    inverter.addStretch(start, end, isHeading, isSketched);
    if (endsLine) inverter.endBlock();
  }
}
