import { type FieldSource, type DocumentUnits, SCHEMA, TITLE_DIVIDER } from '../../../common/index.js';
import type { ChunkStarts } from '../format/storedPage.js';
import type { Inverter } from './Inverter.js';
import type { PageLayout } from './pageLayout.js';
import type { Chunk, Piece } from './PartCutter.js';
import type { Sketch } from '../../signals/sketch.js';

/** Gives the inverter a page's fields, and its boilerplate last. Returns where each chunk of the content starts. */
export function invertPage(
  inverter: Inverter,
  sketch: Sketch,
  source: FieldSource,
  { units }: DocumentUnits,
  { parts, emphasis, boilerplate }: PageLayout,
): ChunkStarts {
  const chunks = parts.flatMap((part) => part.chunks);
  const starts: ChunkStarts = [[], [], []];
  const addChunks = (column: number, addChunk: (chunk: Chunk) => void): void => {
    for (const chunk of chunks) {
      starts[column].push(inverter.position);
      addChunk(chunk);
    }
  };
  SCHEMA.text.forEach(({ name, texts }, field) => {
    inverter.startField(field);
    switch (name) {
      case 'title':
        return source.document.title.split(TITLE_DIVIDER).forEach((text) => inverter.addText(text, true));
      case 'headings':
        return addChunks(0, (chunk) => addPieces(inverter, units, chunk.pieces, true, sketch));
      case 'definitions':
        return addChunks(1, (chunk) => chunk.definitions.forEach((text) => inverter.addBlock(text, true)));
      case 'emphasis':
        return emphasis.forEach((text) => inverter.addBlock(text));
      case 'body':
        return addChunks(2, (chunk) => addPieces(inverter, units, chunk.pieces, false, sketch));
      default:
        return texts?.(source).forEach((text) => inverter.addBlock(text));
    }
  });
  inverter.startBoilerplate();
  if (source.sharedTitle) inverter.addBlock(source.sharedTitle);
  // A page that is all boilerplate must still differ from other such pages.
  addPieces(inverter, units, boilerplate, false, parts.length === 0 ? sketch : undefined);
  return starts;
}

function addPieces(
  inverter: Inverter,
  units: Uint16Array,
  pieces: Piece[],
  wantsHeadings: boolean,
  sketch?: Sketch,
): void {
  for (const { start, end, isHeading, endsLine } of pieces) {
    if (isHeading !== wantsHeadings) continue;
    inverter.addUnits(units, start, end, isHeading, sketch);
    if (endsLine) inverter.endBlock();
  }
}
