import { type ExtractedDocument, hostOf, type PageOrigin } from '../../../common/index.js';
import { isViewOf, partsOf, subjectOf } from '../../frontier/urls/views.js';
import type { PageResult } from './parseResult.js';

/**
 * Where the owner overrules `nofollow`, marked links within the site are followed too. Those to other views of the
 * page, as to a wiki's forms and histories, are marked for a reason, unless the page marks every link.
 */
export function linksToFollow(
  { links: followed, unfollowed, feeds }: ExtractedDocument,
  { url, ignoresNofollow }: PageOrigin,
): Pick<PageResult, 'links' | 'unfollowed' | 'feeds'> {
  // A feed is often linked twice, and need not be fetched as a page too.
  const all = followed.map((link) => link.url);
  const links = feeds?.length ? all.filter((link) => !feeds.includes(link)) : all;
  if (!ignoresNofollow) return { links, unfollowed, feeds };
  const isInside = (link: string): boolean => hostOf(link) === hostOf(url);
  const marksAll = !links.some(isInside);
  const subject = subjectOf(url);
  const values = partsOf(url).parameters.map(String);
  const isView = (link: string): boolean =>
    isViewOf(link, url, subject) || partsOf(link).parameters.some((parameter) => values.includes(String(parameter)));
  const freed = new Set(unfollowed.filter((link) => isInside(link) && (marksAll || !isView(link))));
  return { links: [...links, ...freed], unfollowed: unfollowed.filter((link) => !freed.has(link)), feeds };
}
