import { open } from 'node:fs/promises';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { DowserError, errorMessage, InputError } from '../../common/index.js';
import { isGzip } from '../fetch/contentCoding.js';

export interface WarcRecord {
  /** A field of its header, without the angle brackets that some writers put around addresses. */
  field(name: string): string | undefined;
  /** The start of its block, if that is past the limit. */
  block: Buffer;
  blockBytes: number;
  /** The archiver kept only a part of it, or a segment is missing. */
  isPartial: boolean;
}

/** The records of some files, with those that were split into segments joined again. */
export async function* readRecords(paths: readonly string[], maxBlockBytes: number): AsyncGenerator<WarcRecord> {
  const unjoined = new Map<string | undefined, Map<number, WarcRecord>>();
  for (const path of paths) {
    for await (const record of readFile(path, maxBlockBytes)) {
      const number = Number(record.field('WARC-Segment-Number'));
      if (!number) {
        yield record;
        continue;
      }
      const id = record.field(number === 1 ? 'WARC-Record-ID' : 'WARC-Segment-Origin-ID');
      const segments = unjoined.get(id) ?? new Map<number, WarcRecord>();
      const held = [...segments].reduce((sum, [other, { block }]) => sum + (other < number ? block.length : 0), 0);
      segments.set(number, held < maxBlockBytes ? record : { ...record, block: Buffer.alloc(0) });
      unjoined.set(id, segments);
      const whole = join(segments);
      if (whole && unjoined.delete(id)) yield whole;
    }
  }
  for (const segments of unjoined.values()) {
    const first = segments.get(1);
    if (first) yield { ...first, isPartial: true };
  }
}

/** Only the last segment gives the total length. */
function join(segments: ReadonlyMap<number, WarcRecord>): WarcRecord | undefined {
  if (!segments.get(segments.size)?.field('WARC-Segment-Total-Length')) return undefined;
  const parts = Array.from({ length: segments.size }, (_, at) => segments.get(at + 1));
  if (!parts.every((part) => part !== undefined)) return undefined;
  return {
    ...parts[0],
    block: Buffer.concat(parts.map(({ block }) => block)),
    blockBytes: parts.reduce((sum, { blockBytes }) => sum + blockBytes, 0),
    isPartial: parts.some(({ isPartial }) => isPartial),
  };
}

async function* readFile(path: string, maxBlockBytes: number): AsyncGenerator<WarcRecord> {
  const { AsyncIterReader, WARCParser } = await import('warcio');
  const damaged = (reason: string): Error =>
    new InputError(`${path} is not a whole WARC file (${reason}). What came before the fault is stored.`);
  const stream = await openStream(path);
  try {
    for await (const { warcHeaders, reader } of new WARCParser(new AsyncIterReader(stream, null), {
      parseHttp: false,
    })) {
      const field = (name: string): string | undefined => warcHeaders.headers.get(name)?.replace(/^<(.*)>$/, '$1');
      if (!warcHeaders.statusline.startsWith('WARC/') || !field('Content-Length'))
        throw damaged('a record has no proper header');
      const chunks: Uint8Array[] = [];
      let blockBytes = 0;
      for await (const chunk of reader) {
        if (blockBytes < maxBlockBytes) chunks.push(chunk);
        blockBytes += chunk.length;
      }
      if (blockBytes < Number(field('Content-Length'))) throw damaged('its last record is cut short');
      yield { field, block: Buffer.concat(chunks), blockBytes, isPartial: Boolean(field('WARC-Truncated')) };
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
