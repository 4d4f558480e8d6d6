import { brotliCompressSync, brotliDecompressSync, constants } from 'node:zlib';
import type { ParsedPage } from './Page.js';

const QUALITY = 1;

/** On HTML, Brotli at this quality is faster than the fastest gzip, at about the same size. */
export function pack(bytes: Uint8Array): Uint8Array {
  return brotliCompressSync(bytes, {
    params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: bytes.length },
  });
}

export function unpack(packed: Uint8Array): Buffer {
  return brotliDecompressSync(packed);
}

export function packParsedPage({ content, links }: ParsedPage): Uint8Array {
  return pack(Buffer.from(JSON.stringify({ content, links })));
}

export function unpackParsedPage(packed: Uint8Array): ParsedPage {
  return JSON.parse(unpack(packed).toString()) as ParsedPage;
}
