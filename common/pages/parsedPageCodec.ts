/*
 * Three parts in UTF-8, with a NUL between them: the content without its text as JSON, the text, and the URL and text
 * of each link with a tab after each. Text and URLs hold neither character, and escaping them as JSON would take much
 * longer.
 */
import type { PageContent, ParsedPage } from './Page.js';

export function encodeParsedPage({ content, links }: ParsedPage): Uint8Array {
  let linkList = '';
  for (const { url, text } of links) linkList += `${url}\t${text}\t`;
  return Buffer.from(`${JSON.stringify({ ...content, text: undefined })}\0${content.text}\0${linkList}`);
}

export function decodeParsedPage(bytes: Uint8Array): ParsedPage {
  const [json, text, linkList] = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString().split('\0');
  const cells = linkList.split('\t');
  const links = [];
  for (let at = 0; at + 1 < cells.length; at += 2) links.push({ url: cells[at], text: cells[at + 1] });
  return { content: { ...(JSON.parse(json) as PageContent), text }, links };
}
