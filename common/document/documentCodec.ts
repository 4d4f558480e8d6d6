/*
 * The parsed form of a stored page. Numbers are little-endian, and text is UTF-8.
 *
 *   0  1  FORMAT
 *   1  4  length of the head
 *   5  4  number of lines
 *   9  4  length of the verbatim code
 *  13     the head: metadata and line notes as JSON; the code of each line; its level; the verbatim code; the text;
 *         a NUL; the URL and text of each link, with a tab after each
 *
 * Text and URLs hold neither a NUL nor a tab, and escaping them as JSON would take much longer.
 * Format 1 has a head of JSON and a NUL, and then goes on from the text.
 */
import { isAscii, transcode } from 'node:buffer';
import { UnknownFormatError } from '../platform/errors.js';
import { type BlockColumns, BOILERPLATE, Kind, type LineNotes } from './blockColumns.js';
import { Blocks } from './Blocks.js';
import type { DocumentMetadata, ParsedDocument } from './Document.js';

const FORMAT = 2;
const FRAME_BYTES = 13;
const FIRST_FORMAT_START = '{'.charCodeAt(0);

const scratch = Buffer.allocUnsafe(1 << 18);

/** A document as the indexer reads it, with no string for each line or link. */
export interface DocumentUnits {
  metadata: DocumentMetadata;
  blocks: Blocks;
  /** The URL and text of each link, with a tab after each, in UTF-8. */
  linkList: Buffer;
}

interface Front {
  metadata: DocumentMetadata;
  columns: BlockColumns;
}

export function encodeDocument(document: ParsedDocument): Uint8Array {
  const { type, title, description, language, date, modified, keywords, blocks, links } = document;
  const { text, codes, levels, verbatim, notes } = blocks.columns;
  const head = Buffer.from(JSON.stringify([{ type, title, description, language, date, modified, keywords }, notes]));
  let linkList = '';
  for (const { url, text } of links) linkList += `${url}\t${text}\t`;
  const frame = Buffer.allocUnsafe(FRAME_BYTES);
  frame[0] = FORMAT;
  [head, codes, verbatim].forEach(({ length }, number) => frame.writeUInt32LE(length, 1 + number * 4));
  // Measuring a text takes as long as writing it.
  const most = 3 * (text.length + linkList.length) + 1;
  const tail = most <= scratch.length ? scratch : Buffer.allocUnsafe(Buffer.byteLength(text + linkList) + 1);
  let end = tail.write(text);
  tail[end++] = 0;
  end += tail.write(linkList, end);
  return Buffer.concat([frame, head, codes, levels, verbatim, tail.subarray(0, end)]);
}

/** The bytes of the text in an encoded document. */
export function encodedText(encoded: Uint8Array): Uint8Array {
  const bytes = asBuffer(encoded);
  const start = startOfText(bytes);
  return bytes.subarray(start, bytes.indexOf(0, start));
}

export function decodeDocumentUnits(encoded: Uint8Array): DocumentUnits {
  const bytes = asBuffer(encoded);
  const start = startOfText(bytes);
  const end = bytes.indexOf(0, start);
  const read = bytes[0] === FORMAT ? readFront : readFirstFormat;
  const { metadata, columns } = read(bytes, decodeText(bytes.subarray(start, end)));
  return { metadata, blocks: new Blocks(columns), linkList: bytes.subarray(end + 1) };
}

/** Both ways are several times faster than decoding UTF-8 straight to a string. */
function decodeText(bytes: Buffer): string {
  return isAscii(bytes) ? bytes.toString('latin1') : transcode(bytes, 'utf8', 'utf16le').toString('utf16le');
}

export function decodeDocument(encoded: Uint8Array): ParsedDocument {
  const { metadata, blocks, linkList } = decodeDocumentUnits(encoded);
  const cells = decodeText(linkList).split('\t');
  const links = [];
  for (let at = 0; at + 1 < cells.length; at += 2) links.push({ url: cells[at], text: cells[at + 1] });
  return { ...metadata, blocks, links };
}

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);

function startOfText(bytes: Buffer): number {
  if (bytes[0] === FIRST_FORMAT_START) return bytes.indexOf(0) + 1;
  if (bytes[0] !== FORMAT) throw new UnknownFormatError('A stored page', bytes[0], FORMAT);
  return FRAME_BYTES + bytes.readUInt32LE(1) + 2 * bytes.readUInt32LE(5) + bytes.readUInt32LE(9);
}

function readFront(bytes: Buffer, text: string): Front {
  let end = FRAME_BYTES;
  const [head, codes, levels, verbatim] = [1, 5, 5, 9].map((at) =>
    bytes.subarray(end, (end += bytes.readUInt32LE(at))),
  );
  const [metadata, notes] = JSON.parse(head.toString()) as [DocumentMetadata, LineNotes];
  return { metadata, columns: { text, codes, levels, verbatim, notes } };
}

/** It knew only HTML, and of a line only whether it is a heading or boilerplate. */
function readFirstFormat(bytes: Buffer, text: string): Front {
  type Head = LineNotes & DocumentMetadata & { headings: number[]; furniture: number[] };
  const head = JSON.parse(bytes.toString('utf8', 0, bytes.indexOf(0))) as Head;
  const { title, description, language, headings, furniture, ...notes } = head;
  const codes = new Uint8Array(text === '' ? 0 : text.split('\n').length);
  const levels = new Uint8Array(codes.length);
  for (const line of headings) [codes[line], levels[line]] = [Kind.heading, 1];
  for (const line of furniture) codes[line] |= BOILERPLATE;
  return {
    metadata: { type: 'html', title, description, language, keywords: {} },
    columns: { text, codes, levels, verbatim: new Uint8Array(0), notes },
  };
}
