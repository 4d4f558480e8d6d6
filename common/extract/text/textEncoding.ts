import { isUtf8 } from 'node:buffer';
import { normalizeEncoding } from '../../platform/whatwgEncoding.js';
import type { DeclaredType } from '../Extractor.js';
import { decodeText } from '../html/encoding.js';

const SNIFFED_BYTES = 1024;
/** Control characters other than white space, backspace and escape. */
// eslint-disable-next-line no-control-regex
const BINARY = /[^\P{Cc}\b\t-\r\x1a\x1b\x7f-\x9f]/u;

/** A text file cannot name its encoding. A byte order mark overrides this when the text is decoded. */
export function textEncoding(bytes: Uint8Array, { charset = '' }: DeclaredType): string {
  return normalizeEncoding(charset) ?? (isUtf8(bytes) ? 'UTF-8' : 'windows-1252');
}

export function binaryMismatch(bytes: Uint8Array, encoding: string): string | undefined {
  return BINARY.test(decodeText(bytes.subarray(0, SNIFFED_BYTES), encoding)) ? 'it is binary data' : undefined;
}
