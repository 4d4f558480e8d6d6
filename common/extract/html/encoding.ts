import { isAscii, isUtf8 } from 'node:buffer';
import { legacyHookDecode, ResultType, Sniffer } from '../../platform/whatwgEncoding.js';

/** The sniffer reads all that it is given, at some cost for each byte, so it is given a little at a time. */
const STEP_BYTES = 128;
const PRESCAN_BYTES = 1024;
const META_CHARSET = /<meta[^<]*charset/i;

/**
 * The HTML standard's order: byte order mark, the header's charset, a meta tag however late it comes, then the default.
 * Without one, that is UTF-8 for bytes that are valid as such, and else windows-1252.
 */
export function htmlEncoding(bytes: Uint8Array, charset?: string, defaultEncoding?: string): string {
  const sniffer = new Sniffer({ transportLayerEncodingLabel: charset, maxBytes: Infinity });
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    if (at === PRESCAN_BYTES && !META_CHARSET.test(Buffer.from(bytes).toString('latin1'))) break;
    sniffer.write(bytes.subarray(at, at + STEP_BYTES));
    if (sniffer.resultType <= ResultType.META_TAG) break;
  }
  if (sniffer.resultType !== ResultType.DEFAULT) return sniffer.encoding;
  return defaultEncoding ?? (isUtf8(bytes) && !isAscii(bytes) ? 'UTF-8' : 'windows-1252');
}

/** A byte order mark overrides `encoding`. Node's own TextDecoder misreads windows-1252. */
export function decodeText(bytes: Uint8Array, encoding = 'UTF-8'): string {
  return legacyHookDecode(bytes, encoding.toLowerCase());
}
