import { MIMEType } from 'node:util';
import { EXTRACTORS } from '../../../common/index.js';

export interface ContentType {
  /** `document` if an extractor reads it, and `unknown` when only the bytes can tell. */
  kind: 'document' | 'unknown' | 'other';
  essence: string;
  charset?: string;
}

const UNKNOWN_TYPES = ['unknown/unknown', 'application/unknown', '*/*'];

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
      kind: UNKNOWN_TYPES.includes(type.essence)
        ? 'unknown'
        : EXTRACTORS.forMediaType(type.essence)
          ? 'document'
          : 'other',
      essence: type.essence.slice(0, 100),
      charset: type.params.get('charset') ?? undefined,
    };
  } catch {
    return { kind: 'unknown', essence: '' };
  }
}
