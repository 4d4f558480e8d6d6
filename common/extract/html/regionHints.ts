import { AttributeMemo } from './AttributeMemo.js';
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
    'popup|modal|byline|' +
    '(?:photo|image|media)-credits?|author-(?:bio|box|info)|tag-?(?:list|cloud)|(?:post|entry|article)-tags)(?![a-z])',
);
/** Such blocks get their ids from their own headings, so a chapter on cookies would pass for a cookie banner. */
const CONTENT_NAME = /(?:^|\s)(?:sect(?:ion|\d)|chapter|refsect\d|admonition|footnote\S*)(?:\s|$)/;
const NAMED_BLOCKS = new Set(['div', 'section', 'ul', 'ol', 'form', 'table', 'p']);
const MAX_NAME_LENGTH = 300;

const namingClasses = new AttributeMemo('class', namesBoilerplate);
const namingIds = new AttributeMemo('id', namesBoilerplate);

export function regionHint(tag: Tag, attributes: Attributes): RegionHint {
  const byTag = BY_TAG.get(tag.name);
  if (attributes.isEmpty || (!byTag && !NAMED_BLOCKS.has(tag.name))) return byTag ?? 'none';
  const hint = (attributes.has('role') ? BY_ROLE.get(attributes.keyword('role')) : undefined) ?? byTag;
  if (hint) return hint;
  if (namingClasses.of(attributes)) return 'boilerplate';
  const hasNamingId = tag.name !== 'section' && tag.name !== 'p' && namingIds.of(attributes);
  return hasNamingId && !CONTENT_NAME.test(attributes.get('class') ?? '') ? 'boilerplate' : 'none';
}

function namesBoilerplate(name: string): boolean {
  return (
    name.length <= MAX_NAME_LENGTH && BOILERPLATE_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase())
  );
}
