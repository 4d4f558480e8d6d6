import { unescape } from 'node:querystring';
import type { Block } from './Block.js';
import { clip } from './whitespace.js';

/** What Markdown adds to a block or a cell, roughly. */
const MARKUP_LENGTH = 4;

/**
 * The blocks that a URL's fragment leads to, without boilerplate: a heading's section, a term's entry, or a page.
 * Like a browser, it gives the whole document for a fragment that it does not know.
 */
export function sectionOf(blocks: readonly Block[], fragment = ''): Block[] {
  const chosen = (fragment !== '' && (atAnchor(blocks, fragment) ?? onPage(blocks, fragment))) || blocks;
  const content = chosen.filter(({ isBoilerplate }) => !isBoilerplate);
  return content.length > 0 ? content : [...chosen];
}

function atAnchor(blocks: readonly Block[], fragment: string): Block[] | undefined {
  const names = [fragment, unescape(fragment)];
  const start = blocks.findIndex(({ anchor }) => anchor !== undefined && names.includes(anchor));
  if (start < 0) return undefined;
  const first = blocks[start];
  const endsIt = (block: Block, before: Block): boolean =>
    first.kind === 'heading'
      ? block.kind === 'heading' && block.level <= first.level
      : // Several terms in a row share one explanation.
        block.kind === 'heading' || (block.anchor !== undefined && before.kind !== 'term');
  const end = blocks.findIndex((block, at) => at > start && !block.isBoilerplate && endsIt(block, blocks[at - 1]));
  return blocks.slice(start, end < 0 ? undefined : end);
}

function onPage(blocks: readonly Block[], fragment: string): Block[] | undefined {
  const wanted = Number(/^page=(\d+)$/.exec(fragment)?.[1]);
  const found = blocks.filter(({ page, pageTurn }) => page === wanted || (pageTurn && page === wanted - 1));
  return found.length > 0 ? found : undefined;
}

export const textOfBlock = (block: Block): string => (block.kind === 'row' ? block.cells.join(' ') : block.text);

/** Parts of about `length` characters at most. A table that goes on in the next part has its header there too. */
export function splitIntoParts(blocks: readonly Block[], length: number): Block[][] {
  const parts: Block[][] = [[]];
  let header: Block | undefined;
  let room = length;
  for (const block of blocks.flatMap((whole) => cut(whole, length))) {
    if (block.kind !== 'row' || block.startsTable) header = block.kind === 'row' && block.isHeader ? block : undefined;
    const size = textOfBlock(block).length + MARKUP_LENGTH * (block.kind === 'row' ? block.cells.length : 1);
    const current = parts[parts.length - 1];
    // A heading stays with its text.
    const heading = current.at(-1)?.kind === 'heading' ? 1 : 0;
    if (size > room && current.length > heading) {
      parts.push([...current.splice(current.length - heading), ...(header && header !== block ? [header] : [])]);
      room = length;
    }
    parts[parts.length - 1].push(block);
    room -= size;
  }
  return parts;
}

/** Between lines or words, where it can. */
function cut(block: Block, length: number): Block[] {
  let rest = textOfBlock(block);
  if (rest.length <= length) return [block];
  const shape = block.kind === 'row' ? ({ kind: 'paragraph' } as const) : block;
  const pieces: Block[] = [];
  while (rest.length > length) {
    const most = clip(rest, length);
    const gap = most.lastIndexOf(block.kind === 'code' ? '\n' : ' ');
    const isAtGap = gap > length / 2;
    pieces.push({ ...shape, text: isAtGap ? most.slice(0, gap) : most });
    rest = rest.slice(isAtGap ? gap + 1 : most.length);
  }
  return [...pieces, { ...shape, text: rest }];
}
