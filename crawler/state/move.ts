import { InputError } from '../../common/index.js';
import type { CrawlStore } from './CrawlStore.js';

export const MOVE_KEY = 'move';

/** The copying of a data folder into a cluster. */
export interface Move {
  /** Stands for the crawl that is copied, as it was then. */
  source: string;
  isDone: boolean;
}

/** A crawl that is half copied must not go on. */
export function requireWholeCrawl({ database }: CrawlStore): void {
  if (database.get<Move>(MOVE_KEY)?.isDone === false)
    throw new InputError('A data folder is being moved into this cluster. Let migrate finish, or run it again.');
}
