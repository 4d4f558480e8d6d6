import type { Range } from '../../ranker/index.js';
import { findPassage } from './findPassage.js';

const MAX_MARKS = 2000;
const INLINE = new Set(
  'A ABBR B BDI BDO CITE CODE DEL DFN EM I INS KBD Q S SAMP SMALL SPAN STRONG SUB SUP TT U VAR WBR'.split(' '),
);

interface Stretch {
  node: Text;
  /** Where it begins in the text of the whole. */
  start: number;
}

/** Wraps the matches in `mark` elements, also where one runs across tags, and tells how many there are. */
export function markMatches(root: HTMLElement, rangesIn: (text: string) => Range[], passage: string): number {
  const { text, stretches } = flatten(root);
  const ranges = rangesIn(text).slice(0, MAX_MARKS);
  const opening = ranges.at(findPassage(text, ranges, passage))?.[0];
  let next = 0;
  for (const { node, start } of stretches) {
    const end = start + node.length;
    while (next < ranges.length && ranges[next][1] <= start) next++;
    const within: Range[] = [];
    for (let at = next; at < ranges.length && ranges[at][0] < end; at++)
      within.push([Math.max(ranges[at][0], start) - start, Math.min(ranges[at][1], end) - start]);
    // From the end, so that the offsets before each cut still hold.
    for (const range of within.reverse()) {
      const mark = wrap(node, range);
      if (start + range[0] === opening) mark.id = 'match';
    }
  }
  return ranges.length;
}

/** The text as the index has it: one block a line. */
function flatten(root: HTMLElement): { text: string; stretches: Stretch[] } {
  const stretches: Stretch[] = [];
  let text = '';
  const exchange = (parent: Node): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node.nodeType === node.TEXT_NODE) {
        stretches.push({ node: node as Text, start: text.length });
        text += (node as Text).data.replaceAll('\n', ' ');
      } else if (node.nodeType === node.ELEMENT_NODE && !(node as HTMLElement).hidden) {
        const edge = INLINE.has(node.nodeName) ? '' : '\n';
        text += edge;
        exchange(node);
        text += edge;
      }
    }
  };
  exchange(root);
  return { text, stretches };
}

function wrap(node: Text, [start, end]: Range): HTMLElement {
  node.splitText(end);
  const matched = node.splitText(start);
  const mark = node.ownerDocument.createElement('mark');
  matched.replaceWith(mark);
  mark.append(matched);
  return mark;
}
