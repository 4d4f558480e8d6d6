import type { Extractor } from '../Extractor.js';
import { fileDocument, fileDate } from '../fileDocument.js';
import { decodeText } from '../html/encoding.js';
import { htmlContent } from '../html/htmlContent.js';
import { TextBudget } from '../limits.js';
import { damaged, EncryptedError } from '../unreadable.js';
import { elementsNamed, firstTexts } from './xml.js';
import { readParts, resolvePart, zipContents } from './zip.js';

const MEDIA_TYPE = 'application/epub+zip';
const FORMAT = 'EPUB file';
/** Links among the chapters resolve to this, and are left out. */
const INSIDE = 'https://book.invalid/';
/** In HTML these would not end where XML ends them. */
const SELF_CLOSED = /<(title|script|style|textarea|iframe|a|h[1-6])(\s[^<>]*)?\/>/g;

export const epubExtractor: Extractor = {
  type: 'epub',
  group: 'office',
  version: 1,
  mediaTypes: [MEDIA_TYPE],
  fileExtensions: ['.epub'],
  hasSignature: (bytes) => zipContents(bytes).mediaType === MEDIA_TYPE,

  extract(bytes, origin) {
    const parts = readParts(bytes, /\.(?:xml|opf|x?html?)$/, FORMAT);
    const [root] = elementsNamed(parts.get('meta-inf/container.xml'), 'rootfile');
    const path = resolvePart('', root?.['full-path'] ?? '');
    const contents = parts.get(path);
    if (!contents) throw damaged(FORMAT);
    const paths = new Map(elementsNamed(contents, 'item').map(({ id, href = '' }) => [id, resolvePart(path, href)]));
    const spine = new Set(elementsNamed(contents, 'itemref').map(({ idref }) => paths.get(idref) ?? ''));
    // Many books that anyone can read have encrypted fonts.
    const encrypted = elementsNamed(parts.get('meta-inf/encryption.xml'), 'CipherReference');
    if (encrypted.some(({ URI = '' }) => spine.has(resolvePart('', URI)))) throw new EncryptedError();

    const budget = new TextBudget();
    const chapters = Array.from(spine, (chapter) => {
      const html = decodeText(parts.get(chapter) ?? new Uint8Array()).replace(SELF_CLOSED, '<$1$2></$1>');
      return htmlContent(html, { url: INSIDE, encoding: 'UTF-8' }, budget);
    });
    const meta = firstTexts(contents);
    return fileDocument(origin, {
      type: 'epub',
      title: meta.get('title'),
      description: meta.get('description')?.replace(/<[^<>]*>/g, ' '),
      language: meta.get('language'),
      date: fileDate(meta.get('date')),
      keywords: { author: [meta.get('creator') ?? ''] },
      blocks: chapters.flatMap(({ blocks }) => blocks),
      links: chapters.flatMap(({ links }) => links).filter(({ url }) => !url.startsWith(INSIDE)),
    });
  },
};
