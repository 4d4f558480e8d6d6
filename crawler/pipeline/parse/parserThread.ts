import { setImmediate } from 'node:timers/promises';
import { EncryptedError, PageRefusedError, UnreadableError } from '../../../common/index.js';
import { CorruptBodyError, decodeContent } from '../../fetch/contentCoding.js';
import { parseContentType } from './contentType.js';
import { LinkDictionary } from './LinkDictionary.js';
import { type ParseResult, type ParseJob, rejection, SAME_AS_BODY } from './parseResult.js';
import { parseFeed } from './parseFeed.js';
import { parsePage } from './parsePage.js';
import { parseSitemap } from './parseSitemap.js';
import { declaredIn, describeOversize, sizeLimit, unwanted } from './wantedTypes.js';

/** A few compressed bytes can hold a huge page, so a batch ends once it has unpacked this much. */
const MAX_UNPACKED_BYTES = 8 << 20;

const dictionary = new LinkDictionary();

let lastBatch: Promise<unknown> = Promise.resolve();

/** What a parser thread does, one batch after the other. It may leave the last jobs undone. */
export default function parseInTurn(jobs: ParseJob[]): Promise<ParseResult[]> {
  const results = lastBatch.then(() => parseAll(jobs));
  // A turn of the event loop, in which the results are sent, comes before the next batch.
  lastBatch = results.catch(() => undefined).then(() => setImmediate());
  return results;
}

async function parseAll(jobs: ParseJob[]): Promise<ParseResult[]> {
  const results: ParseResult[] = [];
  for (let unpacked = 0; results.length < jobs.length && unpacked < MAX_UNPACKED_BYTES;) {
    const job = jobs[results.length];
    const result = await parse(job);
    results.push(result);
    if (result.kind !== 'page') continue;
    const { entry } = result.version;
    if (entry.raw === job.body) entry.raw = SAME_AS_BODY;
    unpacked += entry.raw.length;
  }
  // Only now is it sure that the results are sent.
  for (const result of results)
    if (result.kind === 'page') [result.numberedLinks, result.links] = [dictionary.encode(result.links), []];
  return results;
}

export async function parse(job: ParseJob): Promise<ParseResult> {
  try {
    return await parseBody(job);
  } catch (error) {
    if (error instanceof EncryptedError) return rejection('encrypted', error.message);
    if (error instanceof UnreadableError) return rejection('unreadable', error.message);
    if (error instanceof PageRefusedError) return rejection('refused', error.message);
    if (error instanceof CorruptBodyError) return rejection('failed', error.message);
    throw error;
  }
}

async function parseBody(job: ParseJob): Promise<ParseResult> {
  const { expects, limits } = job;
  const { essence, charset } = parseContentType(job.contentType);
  const maybeSitemap = expects === 'sitemap' || (expects === 'either' && !essence.includes('html'));
  const declared = declaredIn(job);
  const limit = sizeLimit(declared, limits);
  const mostBytes = Math.max(
    maybeSitemap ? limits.sitemapBytes : 0,
    expects === 'sitemap' ? 0 : limit || limits.pageBytes,
  );
  const body = decodeContent(job.body, job.contentEncoding, mostBytes);
  const feed = expects !== 'page' || essence.endsWith('xml') ? parseFeed(body, job, charset) : undefined;
  const sitemap = feed ?? (expects === 'page' ? undefined : parseSitemap(body, job));
  if (sitemap) return sitemap;
  if (expects === 'sitemap') return rejection('refused', 'it is not a sitemap');
  if (limit === 0) return unwanted(declared);
  if (body.length > limit) return rejection('refused', describeOversize(declared, limit));
  return parsePage(body, job);
}
