/*
 * Three parts in UTF-8, with a NUL between them: the content without its text as JSON, the text, and the URL and text
 * of each link with a tab after each. Text and URLs hold neither character, and escaping them as JSON would take much
 * longer.
 */
import { transcode } from 'node:buffer';
import type { PageContent, ParsedPage } from './Page.js';

export function encodeParsedPage({ content, links }: ParsedPage): Uint8Array {
  let linkList = '';
  for (const { url, text } of links) linkList += `${url}\t${text}\t`;
  return Buffer.from(`${JSON.stringify({ ...content, text: undefined })}\0${content.text}\0${linkList}`);
}

/** The bytes of the text in an encoded page. */
export function encodedText(bytes: Uint8Array): Uint8Array {
  const start = bytes.indexOf(0) + 1;
  return bytes.subarray(start, bytes.indexOf(0, start));
}

/** A parsed page as the indexer reads it, with no string for each line or link. */
export interface PageUnits {
  content: PageContent;
  /** The text, a NUL and the list of links. */
  all: string;
  /** The same as code units. */
  units: Uint16Array;
}

export function decodePageUnits({ buffer, byteOffset, length }: Uint8Array): PageUnits {
  const bytes = Buffer.from(buffer, byteOffset, length);
  const textStart = bytes.indexOf(0) + 1;
  const wide = transcode(bytes.subarray(textStart), 'utf8', 'utf16le');
  const all = wide.toString('utf16le');
  const content = JSON.parse(bytes.toString('utf8', 0, textStart - 1)) as PageContent & { furniture?: number[] };
  content.boilerplate ??= content.furniture ?? [];
  const units = new Uint16Array(wide.buffer, wide.byteOffset, all.length);
  content.text = all.slice(0, units.indexOf(0));
  return { content, all, units };
}

export function decodeParsedPage(bytes: Uint8Array): ParsedPage {
  const { content, all } = decodePageUnits(bytes);
  const cells = all.slice(content.text.length + 1).split('\t');
  const links = [];
  for (let at = 0; at + 1 < cells.length; at += 2) links.push({ url: cells[at], text: cells[at + 1] });
  return { content, links };
}
