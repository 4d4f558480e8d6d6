import type { Extractor } from '../Extractor.js';
import { fileDocument, fileDate } from '../fileDocument.js';
import { decodeText } from '../html/encoding.js';
import { htmlContent } from '../html/htmlContent.js';
import { TextBudget } from '../limits.js';
import { binaryMismatch, textEncoding } from './textEncoding.js';

/** YAML between dashes, or TOML between plus signs. It begins with a name, unlike text between two rules. */
const FRONT_MATTER = /^\s*(---|\+\+\+)[ \t]*\n(?=(?:#.*\n|\n)*[\w-]+ *[:=])([^]*?)\n(?:\1|\.\.\.)[ \t]*(?:\n|$)/;
/** A value goes on over indented lines. */
const FIELD = /^([\w-]+) *[:=](.*(?:\n[ \t]+.*)*)/gm;

export const markdownExtractor: Extractor = {
  type: 'markdown',
  group: 'text',
  version: 1,
  mediaTypes: ['text/markdown', 'text/x-markdown', 'text/x-web-markdown'],
  fileExtensions: ['.md', '.markdown', '.mdown', '.mkd'],
  encodingOf: textEncoding,
  mismatch: binaryMismatch,

  async extract(bytes, origin) {
    const text = decodeText(bytes, origin.encoding).replace(/\r\n?/g, '\n');
    new TextBudget().spend(text.length);
    const { marked } = await import('marked');
    const front = FRONT_MATTER.exec(text);
    const fields = fieldsOf(front?.[2] ?? '');
    const html = marked.parse(text.slice(front?.[0].length), { async: false });
    return fileDocument(origin, {
      type: 'markdown',
      title: fields.get('title'),
      description: fields.get('description') ?? fields.get('summary'),
      language: fields.get('lang') ?? fields.get('language'),
      date: fileDate(fields.get('date') ?? fields.get('published')),
      modified: fileDate(fields.get('lastmod') ?? fields.get('updated') ?? fields.get('modified')),
      ...htmlContent(html, origin, new TextBudget()),
    });
  },
};

function fieldsOf(frontMatter: string): Map<string, string> {
  const plain = (value: string): string =>
    value
      .trim()
      .replace(/^[>|][+-]?\s/, '')
      .replace(/^(["'])([^]*)\1$/, '$2');
  return new Map(Array.from(frontMatter.matchAll(FIELD), ([, name, value]) => [name.toLowerCase(), plain(value)]));
}
