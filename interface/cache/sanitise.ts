import createPurifier from 'dompurify';
import type { DOMWindow } from 'jsdom';
import { parseWebUrl } from '../../common/index.js';

/** Text and its structure. Nothing here loads, runs, submits, or can be styled to pass for Dowser's own page. */
const TAGS = `a abbr b bdi bdo blockquote br caption cite code dd del details dfn div dl dt em figcaption figure
  h1 h2 h3 h4 h5 h6 hr i ins kbd li ol p pre q rp rt ruby s samp small span strong sub summary sup
  table tbody td tfoot th thead tr tt u ul var wbr`.split(/\s+/);
const ATTRIBUTES = 'colspan dir hidden href id lang name open rowspan scope start title'.split(' ');
/** Blocks that would claim a part of the page around the copy, or that are not allowed but still break a line. */
const DEMOTED = 'address, article, aside, center, fieldset, footer, form, header, main, nav, section';
const DROPPED = 'select, textarea, noscript, object, dialog';
/** DOMPurify puts this before each id and name. */
const ID_PREFIX = 'user-content-';

/** The page's body, made safe. All other changes come first, so that the sanitiser has the last word. */
export function sanitisedBody(window: DOMWindow): HTMLElement {
  const { document } = window;
  for (const element of document.querySelectorAll(DROPPED)) element.remove();
  for (const image of document.querySelectorAll('img')) image.replaceWith(image.alt.trim() && `[${image.alt.trim()}]`);
  for (const block of document.querySelectorAll(DEMOTED)) demote(block);
  const base = document.baseURI;
  for (const link of document.querySelectorAll('a[href]')) retarget(link, base);
  return createPurifier(window).sanitize(document.body, {
    ALLOWED_TAGS: TAGS,
    ALLOWED_ATTR: ATTRIBUTES,
    ALLOW_ARIA_ATTR: false,
    ALLOW_DATA_ATTR: false,
    SANITIZE_NAMED_PROPS: true,
    RETURN_DOM: true,
  }) as HTMLElement;
}

function demote(block: Element): void {
  const division = block.ownerDocument.createElement('div');
  for (const { name, value } of block.attributes) if (ATTRIBUTES.includes(name)) division.setAttribute(name, value);
  while (block.firstChild) division.append(block.firstChild);
  block.replaceWith(division);
}

/** A fragment stays within the copy, and any other link leads to the live site. */
function retarget(link: Element, base: string): void {
  const href = link.getAttribute('href')?.trim() ?? '';
  const target = href.startsWith('#') ? `#${ID_PREFIX}${href.slice(1)}` : parseWebUrl(href, base)?.href;
  if (target && link.textContent?.trim()) link.setAttribute('href', target);
  else link.removeAttribute('href');
}
