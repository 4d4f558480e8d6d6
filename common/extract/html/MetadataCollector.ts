import type { Attributes } from './Attributes.js';
import { ROBOT_NAME } from '../robotsDirectives.js';
import type { Tag } from './ElementVisitor.js';

const MAX_FEEDS = 8;
const FEED_TYPE = /^application\/(?:rss|atom|rdf)\+xml/;

export interface Refresh {
  seconds: number;
  href: string;
}

/** Collects what a page says about itself. Where it says a thing twice, the first counts. */
export class MetadataCollector {
  description?: string;
  socialDescription?: string;
  readonly keywords: { author?: string[]; keywords?: string[] } = {};
  language?: string;
  base?: string;
  canonical?: string;
  /** The addresses of the page in each language. */
  readonly translations: string[] = [];
  refresh?: Refresh;
  readonly feeds: string[] = [];
  readonly robots: string[] = [];
  hasScript = false;
  hasPasswordField = false;

  open(tag: Tag, attributes: Attributes, inNoscript: boolean): void {
    switch (tag.name) {
      case 'html':
        this.language ??= attributes.get('lang') ?? attributes.get('xml:lang');
        break;
      case 'base':
        this.base ??= attributes.get('href');
        break;
      case 'link':
        if (attributes.lists('rel', 'canonical')) this.canonical ??= attributes.get('href');
        else if (attributes.lists('rel', 'alternate')) this.readAlternate(attributes);
        break;
      case 'script':
        this.hasScript ||= !attributes.keyword('type').includes('json');
        break;
      case 'input':
        this.hasPasswordField ||= attributes.keyword('type') === 'password';
        break;
      case 'meta':
        this.readMeta(attributes, inNoscript);
    }
  }

  private readAlternate(attributes: Attributes): void {
    if (!['', 'x-default'].includes(attributes.keyword('hreflang')))
      this.translations.push(attributes.get('href') ?? '');
    const href = attributes.get('href');
    if (href && this.feeds.length < MAX_FEEDS && FEED_TYPE.test(attributes.keyword('type'))) this.feeds.push(href);
  }

  private readMeta(attributes: Attributes, inNoscript: boolean): void {
    const content = attributes.get('content');
    if (content === undefined) return;
    const name = attributes.keyword('name');
    const header = attributes.keyword('http-equiv');
    if (name === 'description') this.description ??= content;
    else if (name === 'author') (this.keywords.author ??= []).push(content);
    else if (name === 'keywords' || attributes.keyword('itemprop') === 'keywords')
      this.keywords.keywords ??= content.split(',');
    else if (attributes.keyword('property') === 'article:tag') (this.keywords.keywords ??= []).push(content);
    else if (name === 'robots' || name === ROBOT_NAME) this.robots.push(content);
    else if (attributes.keyword('property') === 'og:description') this.socialDescription ??= content;
    else if (header === 'content-language') this.language ??= content;
    // Inside <noscript> a refresh leads to a "please enable JavaScript" page, not to the content.
    else if (header === 'refresh' && !inNoscript) this.refresh ??= parseRefresh(content);
  }
}

/** Reads `5; url=next.html` in the forms that browsers accept. A plain reload gives undefined. */
export function parseRefresh(content: string): Refresh | undefined {
  const match = /^\s*(\d[\d.]*|\.[\d.]*)[\s;,]+(?:url\s*=\s*)?(?:"([^"]*)|'([^']*)|(.*))/is.exec(content);
  const href = (match?.[2] ?? match?.[3] ?? match?.[4])?.trim();
  return match && href ? { seconds: parseInt(match[1]) || 0, href } : undefined;
}
