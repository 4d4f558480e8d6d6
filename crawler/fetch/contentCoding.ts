import { brotliDecompressSync, inflateRawSync, inflateSync } from 'node:zlib';
import { errorCode, PageRefusedError } from '../../common/index.js';
import { allowingFlush, gunzipLeniently, isGzip } from './gzip.js';

export { isGzip };

export const ACCEPTED_CODINGS = 'gzip, br, deflate';
const MAX_CODINGS = 3;

export class CorruptBodyError extends Error {}

export const describeSizeLimit = (limit: number): string =>
  `it is larger than ${Number((limit / 2 ** 20).toFixed(3))} MiB`;

/** Undoes a Content-Encoding. Throws PageRefusedError as soon as the result passes `limit` bytes. */
export function decodeContent(body: Uint8Array, contentEncoding: string, limit: number): Uint8Array {
  if (contentEncoding === '') return body;
  const codings = contentEncoding
    .toLowerCase()
    .split(',')
    .map((coding) => coding.trim());
  if (codings.length > MAX_CODINGS) throw new PageRefusedError('it is compressed too many times over');
  try {
    return codings.reduceRight((bytes, coding) => decodeOnce(bytes, coding, { maxOutputLength: limit }), body);
  } catch (error) {
    if (errorCode(error) === 'ERR_BUFFER_TOO_LARGE')
      throw new PageRefusedError(`${describeSizeLimit(limit)} once decompressed`);
    throw error instanceof PageRefusedError ? error : new CorruptBodyError('compressed body is damaged');
  }
}

function decodeOnce(bytes: Uint8Array, coding: string, options: { maxOutputLength: number }): Uint8Array {
  if (bytes.length === 0) return bytes;
  switch (coding) {
    case 'gzip':
    case 'x-gzip':
      return gunzipLeniently(bytes, options.maxOutputLength);
    case 'br':
      return brotliDecompressSync(bytes, options);
    case 'deflate':
      // Servers send it both with and without the zlib header that the standard asks for.
      return ((bytes[0] & 0x0f) === 8 ? inflateSync : inflateRawSync)(bytes, { ...options, ...allowingFlush(bytes) });
    case 'zstd':
    case 'compress':
      throw new PageRefusedError(`it came compressed with ${coding}, which was not asked for`);
    default:
      // Like browsers, ignore `identity` and the charset names that some servers put here.
      return bytes;
  }
}
