import { cleanPageUrl, type Mirror, parseWebUrl } from '../../common/index.js';
import { isSuccess, MAX_HEADER_BYTES, type ResponseHead } from '../fetch/Fetcher.js';
import { type ArchivedResponse, readHead, readResponse } from './archivedResponse.js';
import { LOGIN_FIELD, SOURCE_FIELD, TYPE_FIELD } from './warcFields.js';
import { readRecords, type WarcRecord } from './warcRecords.js';

export { requireWarc } from './warcRecords.js';

/** One HTTP response in a WARC file. */
export interface Capture extends ResponseHead {
  url: string;
  fetchedAt: number;
  hadLogin: boolean;
  mirror?: Mirror;
  /** Set on a document that Dowser has exported. */
  type?: string;
  /** Why the archive cannot give the whole body, if it cannot. */
  flaw?: string;
  bodyBytes: number;
  /** Still in its Content-Encoding. It is whole only if `bodyBytes` is within the limit. */
  readBody(): Promise<Uint8Array>;
}

interface Exchange {
  record: WarcRecord;
  url: string;
  hadLogin: boolean;
}

const RESPONSE_TYPES = ['response', 'resource', 'revisit'];

/**
 * The responses in some files. A revisit has its body in another record, in any of the files, so they are read a
 * second time if there is one: to keep every body for that case would take memory without bound.
 */
export async function* readWarcs(paths: readonly string[], maxBodyBytes: number): AsyncGenerator<Capture> {
  // Chunks take more room than the body that they hold.
  const exchanges = (): AsyncGenerator<Exchange> => pair(readRecords(paths, 2 * maxBodyBytes + MAX_HEADER_BYTES));
  const revisits = new Map<string, Exchange[]>();
  for await (const exchange of exchanges()) {
    const response = await readResponse(exchange.record);
    if (isRevisit(exchange) && (isSuccess(response) || saysUnchanged(response))) {
      const name = originalsName(exchange);
      if (!revisits.get(name)?.push(exchange)) revisits.set(name, [exchange]);
    } else yield capture(exchange, response);
  }
  if (revisits.size === 0) return;
  for await (const exchange of exchanges()) {
    const names = isRevisit(exchange) ? [] : namesOf(exchange).filter((name) => revisits.has(name));
    const original = names.length > 0 ? await readResponse(exchange.record) : undefined;
    if (!original) continue;
    for (const revisit of names.flatMap((name) => revisits.get(name) ?? []))
      yield await repeat(revisit, exchange, original);
    for (const name of names) revisits.delete(name);
  }
  const flaw = 'it repeats a record that is not in these files';
  for (const revisit of [...revisits.values()].flat())
    yield { ...capture(revisit, await readResponse(revisit.record)), flaw };
}

/** Some writers put the request before its response, and some after. */
async function* pair(records: AsyncIterable<WarcRecord>): AsyncGenerator<Exchange> {
  let last: Exchange | undefined;
  let authorisedUrl: string | undefined;
  try {
    for await (const record of records) {
      const type = record.field('WARC-Type') ?? '';
      const target = parseWebUrl(record.field('WARC-Target-URI') ?? '');
      const url = target && cleanPageUrl(target);
      if (type === 'request') {
        authorisedUrl = (await readHead(record.block)).headers.authorization ? url : undefined;
        if (last && last.url === authorisedUrl) last.hadLogin = true;
      } else if (url !== undefined && RESPONSE_TYPES.includes(type)) {
        if (last) yield last;
        last = { record, url, hadLogin: url === authorisedUrl || record.field(LOGIN_FIELD) === 'true' };
      }
    }
  } catch (error) {
    if (last) yield last;
    throw error;
  }
  if (last) yield last;
}

const isRevisit = ({ record }: Exchange): boolean => record.field('WARC-Type') === 'revisit';

/** A revisit may leave out its HTTP head. */
const saysUnchanged = ({ status }: ResponseHead): boolean => status === 304 || Number.isNaN(status);

const dated = (url = '', date = ''): string => `${parseWebUrl(url)?.href} ${Math.floor(Date.parse(date) / 1000)}`;

/** What a revisit may call a record by. */
function namesOf({ record }: Exchange): string[] {
  const byDate = dated(record.field('WARC-Target-URI'), record.field('WARC-Date'));
  return [record.field('WARC-Payload-Digest') ?? [], record.field('WARC-Record-ID') ?? [], byDate].flat();
}

function originalsName({ record }: Exchange): string {
  const digest = record.field('WARC-Profile')?.endsWith('server-not-modified')
    ? undefined
    : record.field('WARC-Payload-Digest');
  const date = record.field('WARC-Refers-To-Date');
  const byDate = date && dated(record.field('WARC-Refers-To-Target-URI') ?? record.field('WARC-Target-URI'), date);
  return digest ?? record.field('WARC-Refers-To') ?? byDate ?? '';
}

async function repeat(revisit: Exchange, origin: Exchange, original: ArchivedResponse): Promise<Capture> {
  const own = await readResponse(revisit.record);
  const head = saysUnchanged(own)
    ? { status: original.status, headers: { ...original.headers, ...own.headers } }
    : { status: own.status, headers: { ...own.headers } };
  head.headers['content-encoding'] = original.headers['content-encoding'];
  const hadLogin = revisit.hadLogin || (origin.hadLogin && saysUnchanged(own));
  return capture({ ...revisit, hadLogin }, { ...original, ...head });
}

function capture({ record, url, hadLogin }: Exchange, response: ArchivedResponse): Capture {
  const { status, headers, body, bodyBytes, isPartial } = response;
  const [source, listedAs] =
    record
      .field(SOURCE_FIELD)
      ?.split(' ')
      .flatMap((address) => parseWebUrl(address)?.href ?? []) ?? [];
  return {
    url,
    status,
    headers,
    fetchedAt: Date.parse(record.field('WARC-Date') ?? '') || Date.now(),
    hadLogin,
    mirror: listedAs === undefined ? undefined : { source, listedAs },
    type: record.field(TYPE_FIELD),
    flaw: isPartial && isSuccess(response) ? 'the archive holds only a part of it' : undefined,
    bodyBytes,
    readBody: () => Promise.resolve(new Uint8Array(body)),
  };
}
