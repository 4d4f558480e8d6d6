import sniffEncoding from 'html-encoding-sniffer';
import { legacyHookDecode } from '../../platform/whatwgEncoding.js';

/** The HTML standard's order: byte order mark, the header's charset, a meta tag, then the default (windows-1252). */
export function htmlEncoding(bytes: Uint8Array, charset?: string, defaultEncoding?: string): string {
  return sniffEncoding(bytes, { transportLayerEncodingLabel: charset, defaultEncoding });
}

/** A byte order mark overrides `encoding`. Node's own TextDecoder misreads windows-1252. */
export function decodeText(bytes: Uint8Array, encoding = 'UTF-8'): string {
  return legacyHookDecode(bytes, encoding.toLowerCase());
}
