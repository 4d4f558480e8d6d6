import { type PageUnits, targetOf } from '../../../common/index.js';
import { Field } from '../format/fields.js';
import type { PartStart } from '../format/storedPage.js';
import type { Inverter } from './Inverter.js';
import type { PageLayout, Part, Piece } from './pageLayout.js';
import type { Sketch } from './sketch.js';
import { urlWords } from './urlTerms.js';

/** What parts the name of a page from that of its site. */
const TITLE_DIVIDER = / [-–—|·»] /;

/** Gives the inverter a page's fields, and its boilerplate last. Returns where each part of the content starts. */
export function invertPage(
  inverter: Inverter,
  sketch: Sketch,
  url: string,
  { content, units }: PageUnits,
  { parts, emphasis, boilerplate }: PageLayout,
): PartStart[] {
  const addBlocks = (field: number, blocks: string[]): void => {
    inverter.startField(field);
    for (const block of blocks) inverter.addBlock(block);
  };
  const addParts = (field: number, addPart: (part: Part) => void): number[] => {
    inverter.startField(field);
    return parts.map((part) => {
      const start = inverter.position;
      addPart(part);
      return start;
    });
  };
  inverter.startField(Field.title);
  for (const name of content.title.split(TITLE_DIVIDER)) inverter.addText(name, true);
  addBlocks(Field.description, [content.description]);
  addBlocks(Field.url, [urlWords(targetOf(url))]);
  const headings = addParts(Field.headings, (part) => addPieces(inverter, units, part.pieces, true, sketch));
  const definitions = addParts(Field.definitions, (part) => {
    for (const text of part.definitions) inverter.addBlock(text, true);
  });
  addBlocks(Field.emphasis, emphasis);
  const body = addParts(Field.body, (part) => addPieces(inverter, units, part.pieces, false, sketch));
  inverter.startBoilerplate();
  // A page that is all boilerplate must still differ from other such pages.
  addPieces(inverter, units, boilerplate, false, parts.length === 0 ? sketch : undefined);
  return parts.map((_, part) => [headings[part], definitions[part], body[part]]);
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
