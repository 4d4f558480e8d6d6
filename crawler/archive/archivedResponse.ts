import { type Headers, headersFrom, headerValue, MAX_HEADER_BYTES, type ResponseHead } from '../fetch/Fetcher.js';
import type { WarcRecord } from './warcRecords.js';

export interface ArchivedResponse extends ResponseHead {
  /** Still in its Content-Encoding. Only its start, if the record is past the limit. */
  body: Uint8Array;
  bodyBytes: number;
  isPartial: boolean;
}

const FIRST_CHUNK = /^[\da-f]+(?:;.*)?\r\n/i;
const LAST_CHUNK = /(?:^|\n)0+(?:;.*)?\r\n(?:.+\r\n)*\s*$/;
const CHUNK_LINE_BYTES = 1024;

/** The HTTP response in a record, in the form in which a fetcher gives it. */
export async function readResponse(record: WarcRecord): Promise<ArchivedResponse> {
  const { block, blockBytes, isPartial } = record;
  if (record.field('WARC-Type') === 'resource') {
    const headers = { 'content-type': record.field('Content-Type') };
    return { status: 200, headers, body: block, bodyBytes: blockBytes, isPartial };
  }
  const { status, headers, length } = await readHead(block);
  const body = block.subarray(length);
  const response = { status, headers, body, bodyBytes: blockBytes - length, isPartial };
  if (block.length < blockBytes) return response;
  if (!/chunked/i.test(headerValue(response, 'transfer-encoding') ?? ''))
    return { ...response, isPartial: isPartial || body.length < Number(headerValue(response, 'content-length')) };
  // Some archivers join the chunks and keep the header.
  if (!FIRST_CHUNK.test(body.toString('latin1', 0, CHUNK_LINE_BYTES))) return response;
  const { AsyncIterReader } = await import('warcio');
  const joined = await new AsyncIterReader([body], null, true).readFully();
  const isWhole = LAST_CHUNK.test(body.subarray(-CHUNK_LINE_BYTES).toString('latin1'));
  return { status, headers, body: joined, bodyBytes: joined.length, isPartial: isPartial || !isWhole };
}

/** Also of a request. Values have one character for each byte, and a repeated header keeps its values apart. */
export async function readHead(block: Buffer): Promise<{ status: number; headers: Headers; length: number }> {
  const { AsyncIterReader, StatusAndHeadersParser } = await import('warcio');
  const start = block.toString('latin1', 0, MAX_HEADER_BYTES);
  // Interim answers, such as 103 Early Hints, come before the real one.
  const [all, head] = /^(?:HTTP\/\S+ 1\d\d[^]*?\n\r?\n)*([^]*?)(?:\r?\n\r?\n|$)/.exec(start) ?? ['', ''];
  const fields: string[] = [];
  const parser = new StatusAndHeadersParser();
  parser.setHeader = (name, value) => void fields.push(name, value);
  // The parser expects UTF-8 and CRLF.
  const parsed = await parser.parse(
    new AsyncIterReader([Buffer.from(`${head.replace(/\r?\n/g, '\r\n')}\r\n\r\n`)], null),
  );
  return { status: Number(parsed?.statusCode), headers: headersFrom(fields), length: all.length };
}
