import {
  compareText,
  hostOf,
  type ListedUrl,
  type PageStore,
  type UrlFilter,
  type UrlHistory,
} from '../../common/index.js';
import { urlKeyOf } from '../state/UrlState.js';

/** The URLs behind a count of the status. It reads the page store, and so also works during a crawl. */
export async function listUrls(pages: PageStore, { status, host, failure }: UrlFilter): Promise<ListedUrl[]> {
  const found = [];
  for await (const [key, history] of pages.allHistories()) {
    const listed = listedUrl(key, history);
    if (!listed || (host !== undefined && hostOf(listed.url) !== host)) continue;
    if (failure !== undefined && (listed.status !== 'failed' || listed.detail?.split(':', 1)[0] !== failure)) continue;
    const isStored = history.page !== undefined;
    const hasStatus =
      status === 'stored'
        ? isStored
        : status === 'kept'
          ? isStored && listed.status !== 'stored'
          : listed.status === (status ?? listed.status);
    if (hasStatus) found.push(listed);
  }
  return found.sort((a, b) => compareText(a.url, b.url));
}

export function listedUrl(key: string, { page, outcome, from }: UrlHistory): ListedUrl | undefined {
  const status = outcome?.status ?? (page && 'stored');
  return status && { url: page?.header.url ?? urlKeyOf(key), status, detail: outcome?.detail, from };
}
