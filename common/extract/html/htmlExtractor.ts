import type { Extractor } from '../Extractor.js';
import { decodeText, htmlEncoding } from './encoding.js';
import { extractPage } from './extractPage.js';

const XHTML = 'application/xhtml+xml';
const SNIFFED_BYTES = 1024;
const HTML_START =
  /^\s*(?:<\?xml[^>]*>\s*)?<(?:!--|(?:!doctype html|html|head|body|meta|title|link|script|style|div|p|h[1-6]|table|font|a|b|br)[\s>/])/i;

export const htmlExtractor: Extractor = {
  type: 'html',
  group: 'html',
  version: 2,
  mediaTypes: ['text/html', XHTML],
  fileExtensions: ['.html', '.htm', '.xhtml', '.xhtm'],
  takesSelectors: true,

  encodingOf: (bytes, { mediaType, charset, defaultEncoding }) =>
    htmlEncoding(bytes, charset, mediaType === XHTML ? 'UTF-8' : defaultEncoding),

  mismatch(bytes, encoding, isDeclared) {
    const start = decodeText(bytes.subarray(0, SNIFFED_BYTES), encoding);
    if (HTML_START.test(start)) return undefined;
    if (!isDeclared) return 'it has no Content-Type, and does not begin like HTML';
    return start.includes('\0') ? 'it is binary data' : undefined;
  },

  extract: extractPage,
};
