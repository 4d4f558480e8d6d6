import type { Block } from '../../document/Block.js';
import type { Link } from '../../document/Document.js';
import type { PageOrigin } from '../../document/Page.js';
import type { TextBudget } from '../limits.js';
import { extractPage } from './extractPage.js';

/** The text and links of HTML inside another format, where nothing is a menu and no fragment leads to a block. */
export function htmlContent(html: string, origin: PageOrigin, budget: TextBudget): { blocks: Block[]; links: Link[] } {
  const { blocks, links } = extractPage(Buffer.from(html), { ...origin, encoding: 'UTF-8', nofollow: false });
  budget.spend(blocks.text.length, blocks.lineCount);
  return { blocks: Array.from(blocks, (block) => ({ ...block, anchor: undefined, isBoilerplate: false })), links };
}
