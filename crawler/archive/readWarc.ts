import { open } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import type { WARCRecord } from 'warcio';
import { cleanUrl, DowserError, errorMessage, InputError, type Mirror, parseWebUrl } from '../../common/index.js';
import { isGzip } from '../fetch/contentCoding.js';
import type { ResponseHead } from '../fetch/Fetcher.js';
import { LOGIN_FIELD, SOURCE_FIELD } from './warcFields.js';

/** One HTTP response in a WARC file. */
export interface Capture extends ResponseHead {
  url: string;
  fetchedAt: number;
  hadLogin: boolean;
  mirror?: Mirror;
  /** Why the archive cannot give the whole body, if it cannot. */
  flaw?: string;
  bodyBytes: number;
  /** Still in its Content-Encoding. Call it before asking for the next capture. */
  readBody(): Promise<Uint8Array>;
}

export async function* readWarcs(paths: readonly string[]): AsyncGenerator<Capture> {
  for (const path of paths) yield* readWarc(path);
}

async function* readWarc(path: string): AsyncGenerator<Capture> {
  const { AsyncIterReader, WARCParser } = await import('warcio');
  const damaged = (reason: string): Error =>
    new InputError(`${path} is not a whole WARC file (${reason}). What came before the fault is stored.`);
  const stream = await openStream(path);
  try {
    let authorisedUrl: string | null | undefined;
    for await (const record of new WARCParser(new AsyncIterReader(stream, null))) {
      if (!record.warcHeaders.statusline.startsWith('WARC/') || !record.warcHeader('Content-Length'))
        throw damaged('a record has no proper header');
      const unread = (): number => (record.reader as { limit?: number }).limit ?? 0;
      const readBody = async (): Promise<Uint8Array> => {
        const expected = unread();
        const body = await record.readFully().catch((error) => Promise.reject(damaged(errorMessage(error))));
        if (body.length < expected) throw damaged('its last record is cut short');
        const isChunked = /chunked/i.test(record.httpHeaders?.headers.get('transfer-encoding') ?? '');
        return isChunked ? new AsyncIterReader([body], null, true).readFully() : body;
      };
      if (record.warcType === 'request')
        authorisedUrl = record.httpHeaders?.headers.has('authorization') ? record.warcTargetURI : undefined;
      const capture = describe(record, record.warcTargetURI === authorisedUrl);
      if (capture) yield { ...capture, bodyBytes: unread(), readBody };
      if (record.consumed) continue;
      const expected = unread();
      if (((await record.skipFully()) ?? 0) < expected) throw damaged('its last record is cut short');
    }
  } catch (error) {
    throw error instanceof DowserError ? error : damaged(errorMessage(error));
  } finally {
    stream.destroy();
  }
}

export async function requireWarc(path: string): Promise<void> {
  const stream = await openStream(path);
  const start = await stream[Symbol.asyncIterator]()
    .next()
    .catch(() => undefined);
  stream.destroy();
  if (!/^WARC\/[01]\./.test(String(start?.value)))
    throw new InputError(`${path} is not a WARC file. Name a .warc or .warc.gz file.`);
}

async function openStream(path: string): Promise<Readable> {
  try {
    const file = await open(path);
    const { buffer } = await file.read(Buffer.alloc(2), 0, 2, 0);
    const stream = file.createReadStream({ start: 0 });
    // Errors reach the reader of the last stream.
    return isGzip(buffer) ? pipeline(stream, createGunzip(), () => {}) : stream;
  } catch (error) {
    throw new InputError(`Cannot read ${path}: ${errorMessage(error)}. Check the path.`);
  }
}

function describe(record: WARCRecord, wasAuthorised: boolean): Omit<Capture, 'bodyBytes' | 'readBody'> | undefined {
  const url = parseWebUrl(record.warcTargetURI ?? '');
  const isResource = record.warcType === 'resource';
  if (!url || (record.warcType !== 'response' && !isResource)) return undefined;
  const [source, listedAs] =
    record
      .warcHeader(SOURCE_FIELD)
      ?.split(' ')
      .flatMap((address) => parseWebUrl(address)?.href ?? []) ?? [];
  return {
    url: cleanUrl(url),
    status: isResource ? 200 : Number(record.httpHeaders?.statusCode),
    headers: isResource
      ? { 'content-type': record.warcContentType ?? undefined }
      : Object.fromEntries(record.httpHeaders?.headers ?? []),
    fetchedAt: Date.parse(record.warcDate ?? '') || Date.now(),
    hadLogin: wasAuthorised || record.warcHeader(LOGIN_FIELD) === 'true',
    mirror: listedAs === undefined ? undefined : { source, listedAs },
    flaw:
      record.warcHeader('WARC-Truncated') && (isResource || Number(record.httpHeaders?.statusCode) === 200)
        ? 'the archive holds only a part of it'
        : undefined,
  };
}
