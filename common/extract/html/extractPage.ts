import { tidyMetadata } from '../../document/Document.js';
import type { PageOrigin } from '../../document/Page.js';
import { LinkResolver } from '../../platform/urls/LinkResolver.js';
import { toSourceUrl } from '../../platform/urls/Mirror.js';
import { parseWebUrl } from '../../platform/urls/normalise.js';
import type { ExtractedDocument } from '../Extractor.js';
import type { Attributes } from './Attributes.js';
import { type ContentSelectors, selectorsFor } from '../../platform/ContentSelectors.js';
import { DateMarkup } from './dates/DateMarkup.js';
import { pageDates } from './dates/pageDates.js';
import { type ElementVisitor, walkElements } from './ElementWalker.js';
import { decodeText } from './encoding.js';
import { FieldCollector } from './FieldCollector.js';
import { LinkCollector } from './LinkCollector.js';
import { MetadataCollector } from './MetadataCollector.js';
import { readRobotsDirectives } from '../robotsDirectives.js';
import type { Tag } from './tags.js';
import { TextCollector } from './TextCollector.js';
import type { TextRun } from './TextRun.js';
import { tidy } from '../../document/whitespace.js';
import { showsSignInForm } from './signInForm.js';

/** With a longer wait than this, a page that refreshes to another is meant to be read. */
export const MAX_REDIRECT_SECONDS = 5;
const NOWHERE = -1;

/** Throws PageRefusedError for a page that nests too deeply. */
export function extractPage(bytes: Uint8Array, origin: PageOrigin, selectors?: ContentSelectors): ExtractedDocument {
  const own = selectors && selectorsFor(selectors, origin.url);
  const page = new PageVisitor(new TextCollector(own), own?.fields && new FieldCollector(own.fields));
  const html = decodeText(bytes, origin.encoding);
  walkElements(html, page);
  const { metadata, body } = page;

  const fetchedUrl = toSourceUrl(origin.url, origin.mirror);
  const base = parseWebUrl(metadata.base ?? '', fetchedUrl) ?? new URL(fetchedUrl);
  const resolver = new LinkResolver(base, origin.encoding, origin.mirror);
  const refreshUrl = metadata.refresh && resolver.resolve(metadata.refresh.href);
  const redirects = refreshUrl !== origin.url && (metadata.refresh?.seconds ?? Infinity) <= MAX_REDIRECT_SECONDS;
  page.links.add(metadata.refresh?.href);
  const { followed, unfollowed, hasMore } = page.links.resolve(resolver, origin.url, bytes.length);
  const robots = readRobotsDirectives(metadata.robots);
  const followsLinks = (!robots.nofollow || origin.ignoresNofollow) && !origin.nofollow;
  const blocks = body.finish();
  const canonical = metadata.canonical === undefined ? undefined : resolver.resolve(metadata.canonical);
  const translations = metadata.translations.flatMap((href) => resolver.resolve(href) ?? []);
  const described = tidyMetadata({
    type: 'html',
    title: tidy(page.title ?? '') || blocks.mainHeading(),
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
    html,
    title,
    language,
    blocks,
    markup: page.dates,
    pictureLines: body.pictureLines,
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
    showsSignInForm: metadata.hasPasswordField && showsSignInForm(html),
  });
}

/** Hands each collector the part of the page that a browser shows, and keeps the title. */
class PageVisitor implements ElementVisitor {
  readonly metadata = new MetadataCollector();
  readonly links = new LinkCollector();
  readonly dates = new DateMarkup();
  title?: string;
  private unshownDepth = NOWHERE;
  private inTitle = false;
  private inLinkedData = false;
  private noscripts = 0;
  private drawings = 0;

  constructor(
    readonly body: TextCollector,
    readonly fields?: FieldCollector,
  ) {}

  open(tag: Tag, attributes: Attributes, depth: number): void {
    if (this.unshownDepth !== NOWHERE) return;
    if (!attributes.isEmpty) this.dates.open(tag, attributes, this.body.lineCount);
    if (!tag.isUnshown) this.fields?.open(tag, attributes, depth);
    if (tag.isPlainInline) return this.body.open(tag, attributes, depth);
    this.metadata.open(tag, attributes, this.noscripts > 0);
    this.links.open(tag, attributes);
    if (tag.isUnshown) {
      this.unshownDepth = depth;
      this.inTitle = tag.name === 'title' && this.title === undefined && this.drawings === 0;
      this.inLinkedData = tag.name === 'script' && attributes.keyword('type') === 'application/ld+json';
      return;
    }
    if (tag.name === 'noscript') this.noscripts++;
    if (tag.isForeign) this.drawings++;
    this.body.open(tag, attributes, depth);
    if (tag.name === 'img') this.body.picture(attributes, this.links.href);
  }

  close(tag: Tag, depth: number): void {
    if (this.unshownDepth !== NOWHERE) {
      if (depth === this.unshownDepth) this.unshownDepth = NOWHERE;
      return;
    }
    if (tag.name === 'noscript') this.noscripts--;
    if (tag.isForeign) this.drawings--;
    this.fields?.close(tag, depth);
    this.links.close(tag);
    const decoration = this.body.close(tag, depth);
    if (decoration !== undefined) this.links.retract(decoration);
  }

  text(run: TextRun): void {
    if (this.unshownDepth === NOWHERE) {
      this.fields?.text(run);
      this.links.text(run);
      this.body.text(run);
    } else if (this.inTitle) {
      this.title = (this.title ?? '') + run.toString();
    } else if (this.inLinkedData) {
      this.dates.linkedData.push(run.toString());
    }
  }
}
