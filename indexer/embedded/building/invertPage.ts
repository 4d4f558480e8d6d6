import { type FieldSource, type DocumentUnits, SCHEMA } from '../../../common/index.js';
import type { PartStart } from '../format/storedPage.js';
import type { Inverter } from './Inverter.js';
import type { PageLayout, Part, Piece } from './pageLayout.js';
import type { Sketch } from '../../signals/sketch.js';

/** What parts the name of a page from that of its site. */
const TITLE_DIVIDER = / [-–—|·»] /;

/** Gives the inverter a page's fields, and its boilerplate last. Returns where each part of the content starts. */
export function invertPage(
  inverter: Inverter,
  sketch: Sketch,
  source: FieldSource,
  { units }: DocumentUnits,
  { parts, emphasis, boilerplate }: PageLayout,
): PartStart[] {
  const starts = parts.map((): PartStart => [0, 0, 0]);
  const addParts = (column: number, addPart: (part: Part) => void): void =>
    parts.forEach((part, number) => {
      starts[number][column] = inverter.position;
      addPart(part);
    });
  SCHEMA.text.forEach(({ name, texts }, field) => {
    inverter.startField(field);
    switch (name) {
      case 'title':
        return source.document.title.split(TITLE_DIVIDER).forEach((text) => inverter.addText(text, true));
      case 'headings':
        return addParts(0, (part) => addPieces(inverter, units, part.pieces, true, sketch));
      case 'definitions':
        return addParts(1, (part) => part.definitions.forEach((text) => inverter.addBlock(text, true)));
      case 'emphasis':
        return emphasis.forEach((text) => inverter.addBlock(text));
      case 'body':
        return addParts(2, (part) => addPieces(inverter, units, part.pieces, false, sketch));
      default:
        return texts?.(source).forEach((text) => inverter.addBlock(text));
    }
  });
  inverter.startBoilerplate();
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
