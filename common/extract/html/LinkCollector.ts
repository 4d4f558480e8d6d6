import type { Link } from '../../document/Document.js';
import type { LinkResolver } from '../../platform/urls/LinkResolver.js';
import { isRouteLink } from '../../platform/urls/routes.js';
import type { Attributes } from './Attributes.js';
import type { ElementVisitor } from './ElementWalker.js';
import type { Tag } from './tags.js';
import type { TextRun } from './TextRun.js';
import { clip, tidy } from '../../document/whitespace.js';

const MAX_TEXT_LENGTH = 200;
const MAX_TEXTS_LENGTH = 1000;
const MAX_LINKS = 50_000;
/** Repeats included. */
const MAX_ANCHORS = 4 * MAX_LINKS;
const MAX_URL_TEXT = 8 << 20;
/** Against a long <base>, a few bytes of a page could make a great deal of URL text. */
const URL_TEXT_PER_PAGE_BYTE = 16;
const LEAST_URL_TEXT = 1 << 16;
const FOLLOWED_RELATIONS = ['canonical', 'next', 'prev'];

interface Anchor {
  href: string;
  text: string;
  nofollow: boolean;
}

export class LinkCollector implements ElementVisitor {
  private readonly anchors: Anchor[] = [];
  private current?: Anchor;
  /** A link can lie inside another where a table cell or a drawing is between them. */
  private readonly outer: (Anchor | undefined)[] = [];

  /** That of the link to another page that is open. */
  get href(): string | undefined {
    return this.current?.href;
  }

  open(tag: Tag, attributes: Attributes): void {
    switch (tag.name) {
      case 'a':
        this.outer.push(this.current);
        this.current = this.add(attributes.get('href'), '', attributes.lists('rel', 'nofollow'));
        break;
      case 'area':
        this.add(attributes.get('href'), attributes.get('alt'), attributes.lists('rel', 'nofollow'));
        break;
      case 'frame':
      case 'iframe':
        this.add(attributes.get('src'));
        break;
      case 'link':
        if (leadsToPage(attributes)) this.add(attributes.get('href'));
        break;
      case 'img':
        if (this.current) this.extend(` ${attributes.get('alt') ?? ''} `);
        break;
      default:
        if (tag.isBlock || tag.name === 'br') this.extend(' ');
    }
  }

  close(tag: Tag): void {
    if (tag.name === 'a') this.current = this.outer.pop();
    else if (tag.isBlock) this.extend(' ');
  }

  text(run: TextRun): void {
    if (this.current) this.extend(run.toString());
  }

  /** Takes back the last text of the current link, which was decoration. */
  retract(text: string): void {
    const { current } = this;
    if (current?.text.trimEnd().endsWith(text)) current.text = `${current.text.trimEnd().slice(0, -text.length)} `;
  }

  add(href: string | undefined, text = '', nofollow = false): Anchor | undefined {
    if (href === undefined || (href.startsWith('#') && !isRouteLink(href))) return undefined;
    if (this.anchors.length > MAX_ANCHORS) return undefined;
    const anchor = { href, text, nofollow };
    this.anchors.push(anchor);
    return anchor;
  }

  /** Links are resolved last, since `<base>` also governs those that come before it. */
  resolve(
    resolver: LinkResolver,
    ownUrl: string,
    pageBytes: number,
  ): { followed: Link[]; unfollowed: string[]; hasMore: boolean } {
    let room = Math.min(LEAST_URL_TEXT + pageBytes * URL_TEXT_PER_PAGE_BYTE, MAX_URL_TEXT);
    let hasMore = false;
    const followed = new Map<string, Link>();
    const unfollowed = new Set<string>();
    for (const anchor of this.anchors) {
      hasMore = room < 0 || followed.size + unfollowed.size >= MAX_LINKS;
      if (hasMore) break;
      const url = resolver.resolve(anchor.href);
      room -= url?.length ?? 0;
      if (url === undefined || url === ownUrl) continue;
      if (anchor.nofollow) {
        unfollowed.add(url);
        continue;
      }
      const link = followed.get(url);
      if (link && link.text.length > MAX_TEXTS_LENGTH) continue;
      const text = clip(tidy(anchor.text), MAX_TEXT_LENGTH);
      if (link) addText(link, text);
      else followed.set(url, { url, text });
    }
    return {
      followed: [...followed.values()],
      unfollowed: [...unfollowed].filter((url) => !followed.has(url)),
      hasMore: hasMore || this.anchors.length > MAX_ANCHORS,
    };
  }

  private extend(text: string): void {
    if (this.current && this.current.text.length < MAX_TEXTS_LENGTH) this.current.text += text;
  }
}

function leadsToPage(attributes: Attributes): boolean {
  if (attributes.get('hreflang') !== undefined) return attributes.lists('rel', 'alternate');
  return FOLLOWED_RELATIONS.includes(attributes.keyword('rel'));
}

function hasLine(lines: string, line: string): boolean {
  for (let at = lines.indexOf(line); at >= 0; at = lines.indexOf(line, at + 1)) {
    const end = at + line.length;
    if ((at === 0 || lines[at - 1] === '\n') && (end === lines.length || lines[end] === '\n')) return true;
  }
  return false;
}

function addText(link: Link, text: string): void {
  if (text === '' || link.text === text) return;
  if (link.text === '') link.text = text;
  else if (!hasLine(link.text, text)) link.text += `\n${text}`;
}
