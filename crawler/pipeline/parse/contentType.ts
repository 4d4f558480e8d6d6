import { unescape } from 'node:querystring';
import { MIMEType } from 'node:util';
import { clip, tidy } from '../../../common/index.js';

export interface ContentType {
  /** There is none, or one that says nothing. */
  isUnknown: boolean;
  essence: string;
  charset?: string;
}

const MAX_NAME_LENGTH = 255;
const UNKNOWN_TYPES = ['unknown/unknown', 'application/unknown', '*/*'];

let last = { header: '', type: readContentType('') };

/** A crawl meets the same header again and again, and reading it is slow. */
export function parseContentType(header = ''): Readonly<ContentType> {
  if (header !== last.header) last = { header, type: readContentType(header) };
  return last.type;
}

/** The name that a Content-Disposition header gives a file, without any folder. */
export function dispositionName(header?: string): string | undefined {
  if (header === undefined) return undefined;
  const extended = /filename\*\s*=\s*"?utf-8'[^']*'([^;"]+)/i.exec(header)?.[1];
  const [, quoted, plain = quoted ?? ''] = /filename\s*=\s*(?:"([^"]*)"|([^;]+))/i.exec(header) ?? [];
  // Header values arrive as one character for each byte.
  const name = unescape(extended ?? Buffer.from(plain, 'latin1').toString());
  return clip(tidy(name.split(/[/\\]/).at(-1) ?? ''), MAX_NAME_LENGTH) || undefined;
}

function readContentType(header: string): ContentType {
  try {
    // A proxy may have joined a repeated header with a comma.
    const type = new MIMEType(header.replace(/,\s*[\w-]+\/.*$/, ''));
    return {
      isUnknown: UNKNOWN_TYPES.includes(type.essence),
      essence: type.essence.slice(0, 100),
      charset: type.params.get('charset') ?? undefined,
    };
  } catch {
    return { isUnknown: true, essence: '' };
  }
}
