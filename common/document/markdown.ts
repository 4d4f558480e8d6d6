import type { Block } from './Block.js';

type Row = Extract<Block, { kind: 'row' }>;

/** Only what would be read as markup, so that `snake_case`, `a * b` and `x < 3` stay as they are. */
const INLINE_MARKUP =
  /`|\\(?=[!-/:-@[-`{-~]|$)|(?<! )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|<(?=[a-z/!?])|(?<=\])\(|&(?=#?\w+;)|~(?=~)|(?<=~)~|(?<!\S)~(?=\S)/giu;
const BLOCK_MARKUP = /^(?:#{1,6}(?= |$)|>|[-+](?=[- ]|$)|\[(?=[^\]]*\]:))/;
const LIST_NUMBER = /^(\d{1,9})([.)])(?= |$)/;

/** CommonMark, with GitHub's tables. Text that looks like markup stays text. */
export function toMarkdown(blocks: readonly Block[]): string {
  const lists = new OpenLists();
  let markdown = '';
  for (let at = 0; at < blocks.length; at++) {
    const block = blocks[at];
    if (at > 0) markdown += block.kind === 'item' && blocks[at - 1].kind === 'item' ? '\n' : '\n\n';
    if (block.kind === 'row') {
      const rows = [block];
      for (let next = blocks.at(at + 1); next?.kind === 'row' && !next.startsTable; next = blocks.at(++at + 1))
        rows.push(next);
      markdown += lists.indent(table(rows), 0);
    } else if (block.kind === 'item') {
      markdown += lists.bullet(block.depth, block.isOrdered) + line(block.text);
    } else {
      markdown += lists.indent(prose(block), block.kind === 'heading' ? 0 : (block.depth ?? 0));
    }
  }
  return markdown;
}

/** Numbers the items of nested lists, and knows how far each one's content is indented. */
class OpenLists {
  private open: { depth: number; isOrdered: boolean; count: number; width: number }[] = [];

  bullet(depth: number, isOrdered: boolean): string {
    const own = this.open.find((list) => list.depth === depth && list.isOrdered === isOrdered);
    const count = (own?.count ?? 0) + 1;
    const bullet = isOrdered ? `${count}. ` : '- ';
    const indented = this.indent(bullet, depth - 1);
    this.open.push({ depth, isOrdered, count, width: indented.length });
    return indented;
  }

  /** It closes the lists that are deeper than the text. */
  indent(text: string, depth: number): string {
    this.open = this.open.filter((list) => list.depth <= depth);
    return text.replace(/^(?=.)/gm, ' '.repeat(this.open.at(-1)?.width ?? 0));
  }
}

function prose(block: Exclude<Block, { kind: 'row' | 'item' }>): string {
  switch (block.kind) {
    case 'heading':
      return `${'#'.repeat(Math.min(block.level, 6))} ${inline(block.text).replace(/(?<=^| )#+$/, '\\$&')}`;
    case 'code': {
      const longestRun = (block.text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
      const fence = '`'.repeat(longestRun + 1);
      return `${fence}\n${block.text}\n${fence}`;
    }
    case 'quote':
      return `> ${line(block.text)}`;
    case 'term':
      return `**${inline(block.text)}**`;
    default:
      return line(block.text);
  }
}

/** A table needs a header row, so one without gets an empty one. */
function table(rows: Row[]): string {
  const width = rows.reduce((most, { cells }) => Math.max(most, cells.length), 0);
  const format = (cells: string[]): string =>
    `| ${cells.map((cell) => inline(cell).replaceAll('|', '\\|')).join(' | ')} |`;
  const header = rows[0].isHeader ? rows[0].cells : [];
  return [
    format(Array.from({ length: width }, (_, column) => header[column] ?? '')),
    `|${' --- |'.repeat(width)}`,
    ...rows.slice(rows[0].isHeader ? 1 : 0).map(({ cells }) => format(cells)),
  ].join('\n');
}

const inline = (text: string): string => text.replace(INLINE_MARKUP, '\\$&');

const line = (text: string): string => inline(text).replace(BLOCK_MARKUP, '\\$&').replace(LIST_NUMBER, '$1\\$2');
