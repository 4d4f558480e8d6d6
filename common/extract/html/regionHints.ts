import { RegionHint } from './vocabulary.js';

const BY_ROLE = new Map<string, RegionHint>([
  ['main', RegionHint.main],
  ...['note', 'doc-footnote', 'doc-endnote'].map((role) => [role, RegionHint.none] as const),
  ...['banner', 'contentinfo', 'complementary', 'search', 'dialog', 'alertdialog', 'menu', 'menubar'].map(
    (role) => [role, RegionHint.boilerplate] as const,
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
const MAX_NAME_LENGTH = 300;

export const hintOfRole = (role: string): RegionHint => BY_ROLE.get(role) ?? RegionHint.unknown;

export const namesContent = (classes: string): boolean => CONTENT_NAME.test(classes);

/** Whether a class or an id does. */
export function namesBoilerplate(name: string): boolean {
  return (
    name.length <= MAX_NAME_LENGTH && BOILERPLATE_NAME.test(name.replace(/([a-z])([A-Z])/g, '$1-$2').toLowerCase())
  );
}
