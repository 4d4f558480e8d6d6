import { unescape } from 'node:querystring';
import type { Block } from '../document/Block.js';
import type { Link } from '../document/Document.js';
import type { PageOrigin } from '../document/Page.js';
import { clip, tidy } from '../document/whitespace.js';
import { parseDate } from '../document/writtenDates.js';
import type { ExtractedDocument } from './Extractor.js';
import { DOCUMENT_LIMITS } from './limits.js';
import { type DocumentParts, plainDocument } from './plainDocument.js';
import { UnreadableError } from './unreadable.js';

const MAX_LINK_TEXT = 200;
/** What programs put in a title that the author left empty: a file's name or path, or a stock phrase. */
const STAND_IN_TITLES = [
  /^Microsoft (?:Office )?\w+ - /i,
  /\.(?:do[ct][xm]?|xls[xm]?|pp[ts]x?|od[tspg]|rtf|pdf|txt|md|html?|tex|dvi|e?ps|indd|qx[dp]|pub|pages|key|vsdx?|cdr|ai|psd|fm|tmp|png|jpe?g|tiff?)$/i,
  /^(?:[a-z]:\\|\\\\|\/\S+\/|file:|about:blank)/i,
  /^[([]?(?:untitled|no title|title|unknown|unnamed|unspecified|anonymous|none|null|print|sans titre|unbenannt|ohne titel|sin título|senza titolo|无标题|無題)(?: document| presentation| spreadsheet)?[ _-]?\d*[)\]]?$/i,
  /^(?:new |word )?(?:do[ck]ument[oe]?|presentation|book|sheet|slide|folie|diapositiv[ae]|layout) ?\d*$/i,
  /^(?:\S+ (?:\S+ )?PowerPoint|PowerPoint[ -](?:Pr\S+|演示文稿|プレゼンテーション))$/i,
  /^[^\p{L}\p{N}]*$/u,
];
const BARE_URL = /\bhttps?:\/\/[^\s<>"]{1,2000}/g;

export interface FileParts extends DocumentParts {
  blocks: Block[];
  links?: Link[];
  /** What stands for a missing title, if not the first heading. The empty string leaves it to the file's name. */
  heading?: string;
}

/** Makes a document of a file's parts. Its title is its own, else its first heading, else the file's name. */
export function fileDocument(origin: PageOrigin, { heading, links = [], ...parts }: FileParts): ExtractedDocument {
  const first = parts.blocks.find((block) => block.kind === 'heading' && !block.isBoilerplate && tidy(block.text));
  const own = tidy(parts.title ?? '');
  const title = STAND_IN_TITLES.some((pattern) => pattern.test(own))
    ? tidy(heading ?? (first?.kind === 'heading' ? first.text : '')) || fileNameOf(origin)
    : own;
  const kept = links.slice(0, DOCUMENT_LIMITS.links).map(({ url, text }) => ({ url, text: clip(text, MAX_LINK_TEXT) }));
  const document = plainDocument(origin, { ...parts, title, links: kept });
  if (document.blocks.text === '') throw new UnreadableError('it has no text');
  return { ...document, hasMoreLinks: links.length > kept.length };
}

/** The name that a browser would save it under. */
export function fileNameOf({ url, fileName }: Pick<PageOrigin, 'url' | 'fileName'>): string {
  if (fileName !== undefined) return fileName;
  let end = url.search(/[?#]|$/);
  while (url[end - 1] === '/') end--;
  const name = url.slice(url.lastIndexOf('/', end - 1) + 1, end);
  return name.includes('%') ? unescape(name) : name;
}

/** The web addresses that are written out in a text, without the punctuation of the sentence around them. */
export function bareLinks(text: string): Link[] {
  const links = [];
  for (const [written] of text.matchAll(BARE_URL)) {
    const closers = written.includes('(') ? `.,;:!?'’”]` : `.,;:!?'’”])`;
    let end = written.length;
    while (closers.includes(written[end - 1])) end--;
    if (links.push({ url: written.slice(0, end), text: '' }) > DOCUMENT_LIMITS.links) break;
  }
  return links;
}

/** The zero of a clock that was never set is no date. */
export function fileDate(written = ''): number | undefined {
  return /^\s*19[78]0-?01-?01/.test(written) ? undefined : parseDate(written);
}
