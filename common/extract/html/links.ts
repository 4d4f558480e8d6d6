import type { LineNote } from '../../document/blockColumns.js';
import type { Link } from '../../document/Document.js';
import { clip } from '../../document/whitespace.js';
import type { LinkResolver } from '../../platform/urls/LinkResolver.js';
import type { Attributes } from './Attributes.js';

const MAX_TEXT_LENGTH = 200;
const MAX_TEXTS_LENGTH = 1000;
const MAX_LINKS = 50_000;
/** Repeats included. The kernel stops at one more. */
const MAX_ANCHORS = 4 * MAX_LINKS;
const MAX_URL_TEXT = 8 << 20;
/** Against a long <base>, a few bytes of a page could make a great deal of URL text. */
const URL_TEXT_PER_PAGE_BYTE = 16;
const LEAST_URL_TEXT = 1 << 16;
const FOLLOWED_RELATIONS = ['canonical', 'next', 'prev'];

/** The links of a page as they are written. */
interface Anchors {
  /** The number of each is 1 if it is marked nofollow. */
  hrefs: LineNote[];
  texts: string[];
}

/** Whether a `<link>` does. */
export function leadsToPage(attributes: Attributes): boolean {
  if (attributes.has('hreflang')) return attributes.lists('rel', 'alternate');
  return FOLLOWED_RELATIONS.includes(attributes.keyword('rel'));
}

/** Links are resolved last, since `<base>` also governs those that come before it. */
export function resolveLinks(
  { hrefs, texts }: Anchors,
  resolver: LinkResolver,
  ownUrl: string,
  pageBytes: number,
): { followed: Link[]; unfollowed: string[]; hasMore: boolean } {
  let room = Math.min(LEAST_URL_TEXT + pageBytes * URL_TEXT_PER_PAGE_BYTE, MAX_URL_TEXT);
  let hasMore = false;
  const followed = new Map<string, Link>();
  const unfollowed = new Set<string>();
  for (let at = 0; at < hrefs.length; at++) {
    hasMore = room < 0 || followed.size + unfollowed.size >= MAX_LINKS;
    if (hasMore) break;
    const url = resolver.resolve(hrefs[at][1]);
    room -= url?.length ?? 0;
    if (url === undefined || url === ownUrl) continue;
    if (hrefs[at][0]) {
      unfollowed.add(url);
      continue;
    }
    const link = followed.get(url);
    const text = clip(texts[at], MAX_TEXT_LENGTH);
    if (!link) followed.set(url, { url, text });
    else if (link.text.length <= MAX_TEXTS_LENGTH) addText(link, text);
  }
  return {
    followed: [...followed.values()],
    unfollowed: [...unfollowed].filter((url) => !followed.has(url)),
    hasMore: hasMore || hrefs.length > MAX_ANCHORS,
  };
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
