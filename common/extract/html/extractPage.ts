import { tidyMetadata } from '../../document/Document.js';
import type { PageOrigin } from '../../document/Page.js';
import { LinkResolver } from '../../platform/urls/LinkResolver.js';
import { toSourceUrl } from '../../platform/urls/Mirror.js';
import { parseWebUrl } from '../../platform/urls/normalise.js';
import { isRouteLink } from '../../platform/urls/routes.js';
import type { ExtractedDocument } from '../Extractor.js';
import { type ContentSelectors, selectorsFor } from '../../platform/ContentSelectors.js';
import { pageDates } from './dates/pageDates.js';
import { HtmlReader } from './HtmlReader.js';
import { resolveLinks } from './links.js';
import { PageCollector } from './PageCollector.js';
import { readRobotsDirectives } from '../robotsDirectives.js';
import { tidy } from '../../document/whitespace.js';
import { showsSignInForm } from './signInForm.js';
import { Output } from './vocabulary.js';

/** With a longer wait than this, a page that refreshes to another is meant to be read. */
export const MAX_REDIRECT_SECONDS = 5;

/** Throws PageRefusedError for a page that nests too deeply. */
export function extractPage(bytes: Uint8Array, origin: PageOrigin, selectors?: ContentSelectors): ExtractedDocument {
  const own = selectors && selectorsFor(selectors, origin.url);
  return HtmlReader.over(bytes, origin.encoding, (reader) => readPage(reader, bytes.length, origin, own));
}

function readPage(
  reader: HtmlReader,
  size: number,
  origin: PageOrigin,
  selectors?: ContentSelectors,
): ExtractedDocument {
  const page = new PageCollector(reader, selectors);
  const blocks = page.collect();
  const { metadata } = page;

  const fetchedUrl = toSourceUrl(origin.url, origin.mirror);
  const base = (metadata.base && parseWebUrl(metadata.base, fetchedUrl)) || new URL(fetchedUrl);
  const resolver = new LinkResolver(base, origin.encoding, origin.mirror);
  const refreshUrl = metadata.refresh && resolver.resolve(metadata.refresh.href);
  const redirects = refreshUrl !== origin.url && (metadata.refresh?.seconds ?? Infinity) <= MAX_REDIRECT_SECONDS;
  // The last line of the texts is empty, and serves for the refresh.
  const anchors = { hrefs: reader.notes(Output.hrefs), texts: reader.text(Output.linkTexts).split('\n') };
  if (metadata.refresh && (!metadata.refresh.href.startsWith('#') || isRouteLink(metadata.refresh.href)))
    anchors.hrefs.push([0, metadata.refresh.href]);
  const { followed, unfollowed, hasMore } = resolveLinks(anchors, resolver, origin.url, size);
  const robots = readRobotsDirectives(metadata.robots);
  const followsLinks = (!robots.nofollow || origin.ignoresNofollow) && !origin.nofollow;
  const titleParts = reader.notes(Output.titles).map(([, text]) => text);
  const canonical = metadata.canonical === undefined ? undefined : resolver.resolve(metadata.canonical);
  const translations = metadata.translations.flatMap((href) => resolver.resolve(href) ?? []);
  const described = tidyMetadata({
    type: 'html',
    title: tidy(titleParts.join('')) || blocks.mainHeading(),
    description: metadata.description || metadata.socialDescription,
    language: metadata.language,
    keywords: {
      ...metadata.keywords,
      ...(canonical && { canonical: [canonical] }),
      // A list without the page itself names the home page of each language.
      ...(translations.includes(origin.url) && { firstTranslation: translations.sort().slice(0, 1) }),
      ...(page.fields && { custom: page.fields.values() }),
    },
  });
  const { title, language } = described;

  const { date, modified } = pageDates({
    url: origin.url,
    head: reader.head,
    title,
    language,
    blocks,
    markup: page.dates,
    pictureLines: page.pictures.lines,
  });

  return Object.assign(described, {
    date,
    modified,
    blocks,
    links: followsLinks ? followed : [],
    unfollowed: followsLinks ? unfollowed : [...followed.map((link) => link.url), ...unfollowed],
    hasMoreLinks: hasMore,
    robots,
    canonical,
    feeds: followsLinks ? metadata.feeds.flatMap((href) => resolver.resolve(href) ?? []) : [],
    redirect: redirects ? refreshUrl : undefined,
    hasScript: metadata.hasScript,
    hasPasswordField: metadata.hasPasswordField,
    showsSignInForm: metadata.hasPasswordField && showsSignInForm(reader),
  });
}
