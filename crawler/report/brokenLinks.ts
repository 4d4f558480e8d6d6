import { type BrokenLink, compareText, type PageStore } from '../../common/index.js';
import { wasDenied } from '../pipeline/parse/signIn.js';
import { isSitemapKey } from '../state/UrlState.js';
import { listedUrl } from './listUrls.js';

const MAX_REDIRECTS = 10;

/** Links to URLs of the crawl that are gone or failed, also by way of redirects. The most linked come first. */
export async function findBrokenLinks(pages: PageStore): Promise<BrokenLink[]> {
  const problems = new Map<string, string>();
  const aliases = new Map<string, string>();
  for await (const [key, history] of pages.allHistories()) {
    const listed = isSitemapKey(key) ? undefined : listedUrl(key, history);
    if (listed?.status === 'gone' || (listed?.status === 'failed' && !wasDenied(listed)))
      problems.set(key, listed.detail ?? listed.status);
    else if (history.target !== undefined) aliases.set(key, history.target);
  }
  const broken = new Map<string, BrokenLink>();
  for (const [url, problem] of problems) broken.set(url, { url, problem, pages: [] });
  for (const [url, target] of aliases) {
    let end = target;
    for (let hops = 0; hops < MAX_REDIRECTS; hops++) end = aliases.get(end) ?? end;
    const found = problems.get(end);
    if (found) broken.set(url, { url, problem: `it redirects to ${end}, and there: ${found}`, pages: [] });
  }
  if (broken.size > 0)
    for await (const { target, url, text } of pages.linksTo(new Set(broken.keys())))
      broken.get(target)?.pages.push({ url, text });
  return [...broken.values()]
    .filter((link) => link.pages.length > 0)
    .map(({ url, problem, pages: sources }) => ({
      url,
      problem,
      pages: sources.sort((a, b) => compareText(a.url, b.url)),
    }))
    .sort((a, b) => b.pages.length - a.pages.length || compareText(a.url, b.url));
}
