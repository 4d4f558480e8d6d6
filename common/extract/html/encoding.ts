import { isAscii, isUtf8 } from 'node:buffer';
import { legacyHookDecode, ResultType, Sniffer } from '../../platform/whatwgEncoding.js';

/** The sniffer reads all that it is given, at some cost for each byte, so it is given a little at a time. */
const STEP_BYTES = 128;
const PRESCAN_BYTES = 1024;
const META_CHARSET = /<meta[^<]*charset/i;
/** How most pages begin, which needs no sniffer. */
const USUAL_START =
  /^\s*<!doctype html>(?:[^<]|<\/?(?:html|head|title)(?: [a-z:]+="[^"<>]*")*>)*<meta charset="utf-8" ?\/?>/i;
const NOT_MARKUP = /<!(?=--)[^]*?(?:-->|$)|<(script|style|textarea)[\s>][^]*?(?:<\/\1\s*>|$)/gi;

/**
 * The HTML standard's order: byte order mark, the header's charset, a meta tag however late it comes, then the default.
 * Without one, that is UTF-8 for bytes that are valid as such, and else windows-1252.
 */
export function htmlEncoding(bytes: Uint8Array, charset?: string, defaultEncoding?: string): string {
  const start = bytes.subarray(0, PRESCAN_BYTES);
  if (charset === undefined && USUAL_START.test(asLatin1(start))) return 'UTF-8';
  const declared = sniff(start, charset) ?? sniff(lateMarkup(bytes));
  return declared ?? defaultEncoding ?? (isUtf8(bytes) && !isAscii(bytes) ? 'UTF-8' : 'windows-1252');
}

const asLatin1 = ({ buffer, byteOffset, length }: Uint8Array): string =>
  Buffer.from(buffer, byteOffset, length).toString('latin1');

function sniff(bytes: Uint8Array, charset?: string): string | undefined {
  const sniffer = new Sniffer({ transportLayerEncodingLabel: charset, maxBytes: Infinity });
  for (let at = 0; at < bytes.length; at += STEP_BYTES) {
    sniffer.write(bytes.subarray(at, at + STEP_BYTES));
    if (sniffer.resultType <= ResultType.META_TAG) break;
  }
  return sniffer.resultType === ResultType.DEFAULT ? undefined : sniffer.encoding;
}

/** The sniffer would take a meta tag that a script writes into another window for the page's own. */
function lateMarkup(bytes: Uint8Array): Uint8Array {
  const text = asLatin1(bytes);
  return Buffer.from(META_CHARSET.test(text) ? text.replace(NOT_MARKUP, '') : '', 'latin1');
}

/** A byte order mark overrides `encoding`. Node's own TextDecoder misreads windows-1252. */
export function decodeText(bytes: Uint8Array, encoding = 'UTF-8'): string {
  return legacyHookDecode(bytes, encoding.toLowerCase());
}
