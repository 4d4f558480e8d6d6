import type { Block } from '../../document/Block.js';
import type { Extractor } from '../Extractor.js';
import { bareLinks, fileDocument } from '../fileDocument.js';
import { decodeText } from '../html/encoding.js';
import { TextBudget } from '../limits.js';
import { binaryMismatch, textEncoding } from './textEncoding.js';

const UNDERLINE = /^([=~*#-])\1{2,}$/;
const BULLET = /^(?:[*•-]|(\d{1,3}[.)]))\s+/;

export const textExtractor: Extractor = {
  type: 'text',
  group: 'text',
  version: 1,
  mediaTypes: ['text/plain'],
  fileExtensions: ['.txt', '.text'],
  encodingOf: textEncoding,
  mismatch: binaryMismatch,

  extract(bytes, origin) {
    const text = decodeText(bytes, origin.encoding);
    return fileDocument(origin, { type: 'text', blocks: blocksOf(text), links: bareLinks(text) });
  },
};

/** Lines are joined up to a blank one, since text is often wrapped by hand. An underlined line is a heading. */
function blocksOf(text: string): Block[] {
  const budget = new TextBudget();
  budget.spend(text.length, 0);
  const blocks: Block[] = [];
  let open: (Block & { text: string }) | undefined;
  let lineCount = 0;
  for (const [written] of text.matchAll(/[^\r\n\f]*(?:\r\n?|[\n\f]|$)/g)) {
    const line = written.trim();
    const bullet = BULLET.exec(line);
    if (line === '' || UNDERLINE.test(line)) {
      if (line !== '' && open?.kind === 'paragraph' && lineCount === 1)
        blocks[blocks.length - 1] = { kind: 'heading', text: open.text, level: line[0] === '=' ? 1 : 2 };
      open = undefined;
    } else if (open && !bullet) {
      open.text += ` ${line}`;
      lineCount++;
    } else {
      budget.spend(0);
      open = bullet
        ? { kind: 'item', text: line.slice(bullet[0].length), depth: 1, isOrdered: bullet[1] !== undefined }
        : { kind: 'paragraph', text: line };
      blocks.push(open);
      lineCount = 1;
    }
  }
  return blocks;
}
