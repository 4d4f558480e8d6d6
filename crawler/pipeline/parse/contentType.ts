import { MIMEType } from 'node:util';

export interface ContentType {
  /** `unknown` when only the bytes can tell. */
  kind: 'html' | 'xhtml' | 'unknown' | 'other';
  essence: string;
  charset?: string;
}

const KINDS: Record<string, ContentType['kind']> = {
  'text/html': 'html',
  'application/xhtml+xml': 'xhtml',
  'unknown/unknown': 'unknown',
  'application/unknown': 'unknown',
  '*/*': 'unknown',
};

const HTML_START =
  /^\s*(?:<\?xml[^>]*>\s*)?<(?:!--|(?:!doctype html|html|head|body|meta|title|link|script|style|div|p|h[1-6]|table|font|a|b|br)[\s>/])/i;

let last = { header: '', type: readContentType('') };

/** A crawl meets the same header again and again, and reading it is slow. */
export function parseContentType(header = ''): Readonly<ContentType> {
  if (header !== last.header) last = { header, type: readContentType(header) };
  return last.type;
}

function readContentType(header: string): ContentType {
  try {
    // A proxy may have joined a repeated header with a comma.
    const type = new MIMEType(header.replace(/,\s*[\w-]+\/.*$/, ''));
    return {
      kind: KINDS[type.essence] ?? 'other',
      essence: type.essence.slice(0, 100),
      charset: type.params.get('charset') ?? undefined,
    };
  } catch {
    return { kind: 'unknown', essence: '' };
  }
}

/** Why a body whose text begins with `start` is not HTML, if it is not. */
export function whyNotHtml({ kind, essence }: ContentType, start: string): string | undefined {
  if (kind === 'other') return `it is ${essence}`;
  if (start.startsWith('%PDF-')) return 'it is a PDF';
  if (HTML_START.test(start)) return undefined;
  if (kind === 'unknown') return 'it has no Content-Type, and does not begin like HTML';
  return start.includes('\0') ? 'it is binary data' : undefined;
}
