import ejs from 'ejs';
import type { Block } from '../../common/index.js';

const TAGS = { paragraph: 'p', term: 'p', quote: 'blockquote', code: 'pre', item: 'li' };

const element = (tag: string, text: string): string => `<${tag}>${ejs.escapeXML(text)}</${tag}>`;

/** The text of a document that is not HTML, with its headings, lists and tables. */
export function blocksAsHtml(blocks: Iterable<Block>): string {
  let html = '';
  let open: string | undefined;
  for (const block of blocks) {
    const around = block.kind === 'row' ? 'table' : block.kind === 'item' ? (block.isOrdered ? 'ol' : 'ul') : undefined;
    if (around !== open || (block.kind === 'row' && block.startsTable))
      html += (open ? `</${open}>` : '') + (around ? `<${around}>` : '');
    open = around;
    if (block.kind === 'row') html += `<tr>${block.cells.map((cell) => element('td', cell)).join('')}</tr>`;
    else html += element(block.kind === 'heading' ? `h${block.level}` : TAGS[block.kind], block.text);
  }
  return html;
}
