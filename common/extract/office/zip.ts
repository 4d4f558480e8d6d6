import { posix } from 'node:path';
import { unescape } from 'node:querystring';
import type { unzipSync, UnzipFileFilter, Unzipped } from 'fflate';
import { PageRefusedError } from '../../platform/errors.js';
import { loadLate } from '../../platform/loadLate.js';
import { DOCUMENT_LIMITS } from '../limits.js';
import { damaged, EncryptedError, UnreadableError } from '../unreadable.js';

const MAX_ENTRIES = 200_000;
const MAX_MEDIA_TYPE_BYTES = 200;
/** The container of Office's old binary formats, and of its new ones when they are encrypted. */
const COMPOUND_FILE = Buffer.from('d0cf11e0a1b11ae1', 'hex');
const ENCRYPTED_STREAM = Buffer.from('EncryptedPackage', 'utf16le');

/** The unpacked parts of a zipped document, by their paths in lower case. */
export type Parts = ReadonlyMap<string, Uint8Array>;

const asBuffer = ({ buffer, byteOffset, length }: Uint8Array): Buffer => Buffer.from(buffer, byteOffset, length);
const partName = (name: string): string => name.replaceAll('\\', '/').replace(/^\//, '').toLowerCase();

/** The library unpacks no more of an entry than the size that it declares. */
function unzip(bytes: Uint8Array, filter: UnzipFileFilter): Unzipped {
  let entries = 0;
  return loadLate<{ unzipSync: typeof unzipSync }>('fflate').unzipSync(bytes, {
    filter(entry) {
      if (++entries > MAX_ENTRIES) throw new RangeError('too many entries');
      return filter(entry);
    },
  });
}

/** What tells zipped formats apart: the names of the entries, and the media type that some keep in one. */
export function zipContents(bytes: Uint8Array): { names: string[]; mediaType: string } {
  const names: string[] = [];
  if (bytes[0] !== 0x50 || bytes[1] !== 0x4b) return { names, mediaType: '' };
  try {
    const { mimetype } = unzip(bytes, ({ name, size }) => {
      const isFirst = name === 'mimetype' && !names.includes(name);
      names.push(partName(name));
      return isFirst && size <= MAX_MEDIA_TYPE_BYTES;
    });
    return { names, mediaType: new TextDecoder().decode(mimetype).trim() };
  } catch {
    return { names: [], mediaType: '' };
  }
}

/** Unpacks the wanted parts, after adding up their sizes. */
export function readParts(bytes: Uint8Array, wanted: RegExp, format: string): Parts {
  if (COMPOUND_FILE.equals(bytes.subarray(0, COMPOUND_FILE.length))) {
    if (asBuffer(bytes).includes(ENCRYPTED_STREAM)) throw new EncryptedError();
    throw new UnreadableError('it is in the binary format of Office 2003 and earlier');
  }
  const { unpackedBytes } = DOCUMENT_LIMITS;
  try {
    let total = 0;
    unzip(bytes, ({ name, size, originalSize }) => {
      if (wanted.test(partName(name))) total += Math.max(size, originalSize);
      return false;
    });
    if (total > unpackedBytes) throw new PageRefusedError(`it unpacks to more than ${unpackedBytes >> 20} MiB`);
    const parts = unzip(bytes, ({ name }) => wanted.test(partName(name)));
    return new Map(Object.entries(parts).map(([name, part]) => [partName(name), part]));
  } catch (error) {
    throw error instanceof PageRefusedError ? error : damaged(format);
  }
}

/** The path of the part that another one refers to. */
export function resolvePart(from: string, reference: string): string {
  return partName(posix.resolve('/', posix.dirname(from), unescape(reference)));
}
