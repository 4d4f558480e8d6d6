import { versionOf } from '../../common/index.js';
import { Currency } from '../../indexer/index.js';
import { selection } from '../context/SearchContext.js';
import { allOf, anyOf } from '../query/itemMatches.js';
import type { FetchedPage } from '../retrieval/FetchedPage.js';
import { type Match, MAX_RESULTS } from '../retrieval/SearchIndex.js';
import type { PageVersion, VersionLink } from './api.js';
import type { Hit, Search } from './Search.js';

/** What the version of a page is called that has none in its address. */
const UNMARKED = 'current';
const MOST_OTHERS = 50;

const nameOf = (url: string): string => versionOf(url)?.name ?? UNMARKED;

/** Gives a function that tells a shown page's version, with the same page in each other one, whether that matches or not. */
export async function versionLinks(
  hits: Hit[],
  { context }: Search,
): Promise<(hit: Hit, url: string) => PageVersion | undefined> {
  const wanted = hits
    .filter(({ currency, duplicateGroup }) => currency !== Currency.unversioned && duplicateGroup !== 0)
    .map(({ duplicateGroup, language }): Match => {
      const group: Match = { kind: 'groups', groups: [duplicateGroup] };
      return language === '' ? group : allOf([group, { kind: 'keyword', name: 'language', filter: language }]);
    });
  const query = selection(anyOf(wanted));
  const options = { collapses: false, sortBy: { field: 'precedence', descending: false } };
  const members = wanted.length > 0 ? (await context.retrieve(query, MAX_RESULTS, 0, options)).candidates : [];
  const pages = members.length > 0 ? await context.fetch(members, query, {}) : [];

  return ({ currency, duplicateGroup, language }, url) => {
    if (currency === Currency.unversioned) return undefined;
    const name = nameOf(url);
    const others = new Map<string, VersionLink>();
    members.forEach((member, at) => {
      if (member.duplicateGroup !== duplicateGroup || member.language !== language || !pages[at]) return;
      const link = linkTo(pages[at]);
      if (member.currency !== Currency.unversioned && link.name !== name && !others.has(link.name))
        others.set(link.name, link);
    });
    return { name, isCurrent: currency === Currency.current, others: [...others.values()].slice(0, MOST_OTHERS) };
  };
}

function linkTo({ page: { url }, signals }: FetchedPage): VersionLink {
  return { name: nameOf(url), url, isCurrent: signals.currency === Currency.current };
}
