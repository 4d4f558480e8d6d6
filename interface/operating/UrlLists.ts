import type { BrokenLink, ListedUrl, Operations, UrlFilter } from '../../common/index.js';
import { badParameter } from '../http/HttpError.js';
import type { Parameters } from '../http/Parameters.js';
import { SearchQueue } from '../http/SearchQueue.js';
import { inPlainWords } from './inPlainWords.js';

const ROWS_A_PAGE = 100;
const MAX_WAITING = 8;
const MAX_WAIT_MS = 60_000;

export const LIST_TITLES: Record<NonNullable<UrlFilter['status']>, string> = {
  queued: 'Queued URLs',
  stored: 'Stored pages',
  kept: 'Pages that are kept, though their site no longer gives them',
  duplicate: 'Duplicates',
  redirect: 'Redirects',
  sitemap: 'Sitemaps',
  'out-of-scope': 'URLs out of scope',
  'too-deep': 'URLs that are too deep',
  nofollow: 'URLs behind nofollow',
  trap: 'URLs in crawler traps',
  blocked: 'URLs blocked by robots.txt',
  noindex: 'Pages marked noindex',
  'not-html': 'URLs of a type that is not stored',
  unreadable: 'Files that cannot be read',
  encrypted: 'Encrypted files',
  'needs-javascript': 'Pages that need JavaScript',
  refused: 'URLs past a limit',
  gone: 'URLs that are gone',
  failed: 'URLs that failed',
  removed: 'Removed URLs',
};

export interface Listing<Row> {
  total: number;
  page: number;
  hasMore: boolean;
  rows: Row[];
}

/** Each list takes a pass over the page store, so they are made one at a time. */
export class UrlLists {
  private readonly queue = new SearchQueue(MAX_WAITING, MAX_WAIT_MS, 1);

  constructor(private readonly operations: Operations) {}

  urls(filter: UrlFilter): Promise<ListedUrl[]> {
    return inPlainWords(this.queue.run(() => this.operations.urls(filter)));
  }

  brokenLinks(): Promise<BrokenLink[]> {
    return inPlainWords(this.queue.run(() => this.operations.brokenLinks()));
  }
}

export function filterOf(parameters: Parameters): UrlFilter {
  const status = parameters.text('status');
  if (status !== undefined && !Object.hasOwn(LIST_TITLES, status))
    throw badParameter('status', `must be one of ${Object.keys(LIST_TITLES).join(', ')}`);
  return {
    status: status as UrlFilter['status'],
    host: parameters.text('host')?.trim().toLowerCase(),
    failure: parameters.text('failure'),
  };
}

export function pageOf<Row>(rows: Row[], parameters: Parameters): Listing<Row> {
  const page = parameters.wholeNumber('page') ?? 1;
  if (page < 1) throw badParameter('page', 'must be a whole number, from 1');
  const end = page * ROWS_A_PAGE;
  return { total: rows.length, page, hasMore: end < rows.length, rows: rows.slice(end - ROWS_A_PAGE, end) };
}
