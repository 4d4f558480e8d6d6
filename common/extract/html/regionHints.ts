import type { Attributes } from './Attributes.js';
import type { Tag } from './tags.js';

/** What the markup of a block suggests that it holds. A `header` is a banner only outside the content. */
export type RegionHint = 'none' | 'main' | 'article' | 'header' | 'boilerplate';

const BY_TAG = new Map<string, RegionHint>([
  ['main', 'main'],
  ['article', 'article'],
  ['header', 'header'],
  ...['aside', 'footer', 'dialog', 'button', 'select', 'noscript'].map((name) => [name, 'boilerplate'] as const),
]);

const BY_ROLE = new Map<string, RegionHint>([
  ['main', 'main'],
  ...['note', 'doc-footnote', 'doc-endnote'].map((role) => [role, 'none'] as const),
  ...['banner', 'contentinfo', 'complementary', 'search', 'dialog', 'alertdialog', 'menu', 'menubar'].map(
    (role) => [role, 'boilerplate'] as const,
  ),
]);

const BOILERPLATE_NAME = new RegExp(
  '(?:^|[^a-z])(?:(?:top|sub|main|site|doc)?nav(?:bar|igation|header|footer)?|menus?|breadcrumbs?|masthead|banner|' +
    'footer|sidebar|toolbar|pagination|pager|comments?|disqus|share|sharing|social|related|recommended|trending|' +
    'popular|newsletter|subscribe|subscription|signup|promo|ads?|advert|advertisement|sponsored|cookies?|consent|' +
    'popup|modal|byline)(?![a-z])',
);
/** Such blocks get their ids from their own headings, so a chapter on cookies would pass for a cookie banner. */
const CONTENT_NAME = /(?:^|\s)(?:sect(?:ion|\d)|chapter|refsect\d|admonition|footnote\S*)(?:\s|$)/;
const NAMED_BLOCKS = new Set(['div', 'section', 'ul', 'ol', 'form', 'table', 'p']);
const MAX_REMEMBERED = 5000;
const MAX_NAME_LENGTH = 300;

const verdicts = new Map<string, boolean>();

export function regionHint(tag: Tag, attributes: Attributes): RegionHint {
  const byTag = BY_TAG.get(tag.name);
  if (attributes.isEmpty || (!byTag && !NAMED_BLOCKS.has(tag.name))) return byTag ?? 'none';
  const hint = BY_ROLE.get(attributes.keyword('role')) ?? byTag;
  if (hint) return hint;
  const classes = attributes.get('class') ?? '';
  if (namesBoilerplate(classes)) return 'boilerplate';
  const id = tag.name === 'section' || tag.name === 'p' ? undefined : attributes.get('id');
  return id !== undefined && namesBoilerplate(id) && !CONTENT_NAME.test(classes) ? 'boilerplate' : 'none';
}

function namesBoilerplate(name: string): boolean {
  if (name === '' || name.length > MAX_NAME_LENGTH) return false;
  let verdict = verdicts.get(name);
  if (verdict === undefined) {
    if (verdicts.size >= MAX_REMEMBERED) verdicts.clear();
    verdict = BOILERPLATE_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase());
    // A copy, since the name is a slice that would keep its whole page alive.
    verdicts.set(Buffer.from(name).toString(), verdict);
  }
  return verdict;
}
