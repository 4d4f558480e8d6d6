/** Numbers the distinct links of some pages, for LinkCollector. */
import { List } from './parts.as/memory';
import { Entry, Table } from './parts.as/table';

export { resizeList } from './parts.as/memory';
export { seedTables } from './parts.as/table';

class Link extends Entry {
  /** Counted from 1. */
  ordinal: u32;
}

const TAB: i8 = 9;

/** The UTF-8 of one page's links: the URL and the text of each, with a tab after both. */
export const cells = List.create();
/** The number of each of them. */
export const numbers = List.create();
/** For each that was not known before: where it starts, where its URL ends and where it ends. */
export const newLinks = List.create();
const links = Table.create(offsetof<Link>());

export function numberLinks(): void {
  numbers.clear();
  newLinks.clear();
  for (let start = cells.start; start < cells.end;) {
    const urlEnd = nextTab(start);
    const end = nextTab(urlEnd + 1);
    const link = changetype<Link>(links.find(start, end - start, 0));
    if (link.ordinal === 0) {
      link.ordinal = links.size;
      newLinks.push(u32(start - cells.start));
      newLinks.push(u32(urlEnd - cells.start));
      newLinks.push(u32(end - cells.start));
    }
    numbers.push(link.ordinal - 1);
    start = end + 1;
  }
}

function nextTab(from: usize): usize {
  for (let at = from; at < cells.end; at += 16) {
    const tabs = i8x16.bitmask(i8x16.eq(v128.load(at), i8x16.splat(TAB)));
    if (tabs !== 0) return min(at + ctz(tabs), cells.end);
  }
  return cells.end;
}
