import type { CrawlOptions } from '../../crawler/index.js';
import type { Setup } from './Setup.js';

/** What to crawl, and where to. */
export interface CrawlJob extends Omit<CrawlOptions, 'backend' | 'signal'> {
  setup: Setup;
}
