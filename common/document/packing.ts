import { promisify } from 'node:util';
import { brotliCompress, brotliCompressSync, brotliDecompressSync, type BrotliOptions, constants } from 'node:zlib';

const QUALITY = 1;
/** The library takes a buffer of this size for its output, and small pages are many. */
const LEAST_CHUNK_BYTES = 1024;

const MOST_CHUNK_BYTES = 1 << 18;

const compress = promisify(brotliCompress);

/** On HTML, Brotli at this quality is faster than the fastest gzip, at about the same size. */
function optionsFor({ length }: Uint8Array): BrotliOptions {
  return {
    chunkSize: LEAST_CHUNK_BYTES + Math.min(length >> 1, MOST_CHUNK_BYTES),
    params: { [constants.BROTLI_PARAM_QUALITY]: QUALITY, [constants.BROTLI_PARAM_SIZE_HINT]: length },
  };
}

export function pack(bytes: Uint8Array): Buffer {
  return brotliCompressSync(bytes, optionsFor(bytes));
}

export function packInBackground(bytes: Uint8Array): Promise<Buffer> {
  return compress(bytes, optionsFor(bytes));
}

/** With the right `expectedLength`, the result is not pieced together. */
export function unpack(packed: Uint8Array, expectedLength = packed.length * 4): Buffer {
  return brotliDecompressSync(packed, { chunkSize: LEAST_CHUNK_BYTES + expectedLength });
}
