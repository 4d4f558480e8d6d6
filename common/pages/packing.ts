import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { PageContent, ParsedPage } from './Page.js';

const QUALITY = 1;
/** The library takes a buffer of this size for its output, and small pages are many. */
const LEAST_CHUNK_BYTES = 1024;

/** On HTML, Brotli at this quality is faster than the fastest gzip, at about the same size. */
export function pack(bytes: Uint8Array): Uint8Array {
  return brotliCompressSync(bytes, {
    chunkSize: LEAST_CHUNK_BYTES + (bytes.length >> 2),
    params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length },
  });
}

export function unpack(packed: Uint8Array): Buffer {
  return brotliDecompressSync(packed);
}

/**
 * Three parts, with a NUL between them: the content without its text as JSON, the text, and the URL and text of each
 * link with a tab after each. Text and URLs hold neither character, and escaping them as JSON would take much longer.
 */
export function packParsedPage({ content, links }: ParsedPage): Uint8Array {
  let linkList = '';
  for (const { url, text } of links) linkList += `${url}\t${text}\t`;
  return pack(Buffer.from(`${JSON.stringify({ ...content, text: undefined })}\0${content.text}\0${linkList}`));
}

export function unpackParsedPage(packed: Uint8Array): ParsedPage {
  const [json, text, linkList] = unpack(packed).toString().split('\0');
  const cells = linkList.split('\t');
  const links = [];
  for (let at = 0; at + 1 < cells.length; at += 2) links.push({ url: cells[at], text: cells[at + 1] });
  return { content: { ...(JSON.parse(json) as PageContent), text }, links };
}
