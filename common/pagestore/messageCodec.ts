/*
 * A message is one line of JSON, `{ "format": 2, "records": [...] }`, and after it the bytes of its page, if it has one:
 * the parsed form and then the raw page, as one Brotli stream. A page has a message to itself, and its record gives the two
 * lengths. The page store keeps pages in this form too.
 */
import { UnknownFormatError } from '../platform/errors.js';
import type { LogEntry, LogRecord, NumberedEntry, PageRecord } from './records.js';
import { packInBackground, unpack } from '../document/packing.js';

/** Format 1 differs only in its parsed forms, which tell their own format. */
const FORMAT = 2;
const RECORDS_PER_MESSAGE = 200;
/** How many bytes of unpacked pages a subscriber takes on at once. */
export const BATCH_BYTES = 16 << 20;

export interface Message {
  /** It has only outcomes, which the index does not need. */
  isOutcomes: boolean;
  body: Buffer;
}

type WrittenRecord = Exclude<LogRecord, PageRecord> | Omit<PageRecord, 'parsed' | 'raw'>;

/** A page is packed once, though it passes from the frontier's journal to the topic, and from there to the store. */
const packedPages = new WeakMap<LogEntry, Promise<Buffer>>();

export async function encodeMessages(entries: readonly NumberedEntry[]): Promise<Message[]> {
  const pages: Promise<Message>[] = [];
  const [outcomes, others]: WrittenRecord[][] = [[], []];
  for (const { entry, sequence } of entries) {
    if (entry.kind === 'page') pages.push(encodePage(entry, sequence).then((body) => ({ isOutcomes: false, body })));
    else (entry.kind === 'outcome' ? outcomes : others).push({ ...entry, sequence });
  }
  const messages = await Promise.all(pages);
  for (const records of [others, outcomes]) {
    while (records.length > 0)
      messages.push({ isOutcomes: records === outcomes, body: headOf(records.splice(0, RECORDS_PER_MESSAGE)) });
  }
  return messages;
}

export function encodePage(entry: LogEntry & { kind: 'page' }, sequence: number): Promise<Buffer> {
  let message = packedPages.get(entry);
  if (!message) {
    const { kind, key, header, parsed, raw } = entry;
    const head = headOf([{ kind, key, sequence, header, parsedLength: parsed.length, rawLength: raw.length }]);
    message = packInBackground(Buffer.concat([parsed, raw])).then((packed) => Buffer.concat([head, packed]));
    packedPages.set(entry, message);
  }
  return message;
}

export function decodeMessage(body: Buffer): LogRecord[] {
  const headEnd = body.indexOf('\n') + 1;
  const { format, records } = JSON.parse(body.toString('utf8', 0, headEnd)) as {
    format: unknown;
    records: WrittenRecord[];
  };
  if (format !== FORMAT && format !== 1)
    throw new UnknownFormatError('A message', format, FORMAT, 'stop the workers of the other version');
  return records.map((record) => {
    if (typeof record.key !== 'string' || !Number.isSafeInteger(record.sequence)) throw new Error('it is no record');
    if (record.kind !== 'page') return record;
    let bytes: Buffer | undefined;
    const unpacked = (): Buffer => (bytes ??= unpack(body.subarray(headEnd), record.parsedLength + record.rawLength));
    const page: PageRecord = {
      ...record,
      get parsed() {
        return unpacked().subarray(0, record.parsedLength);
      },
      get raw() {
        return unpacked().subarray(record.parsedLength);
      },
    };
    packedPages.set(page, Promise.resolve(body));
    return page;
  });
}

export const unpackedBytes = (record: LogRecord): number =>
  record.kind === 'page' ? record.parsedLength + record.rawLength : 0;

const headOf = (records: WrittenRecord[]): Buffer => Buffer.from(`${JSON.stringify({ format: FORMAT, records })}\n`);
