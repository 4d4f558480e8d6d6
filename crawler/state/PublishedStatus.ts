import type { CrawlStatus } from '../../common/index.js';
import type { CrawlPlan } from './CrawlPlan.js';

/** The most hosts that a status lists. */
export const MAX_HOSTS = 1000;

/** What other processes can learn of a crawl while it runs. */
export interface PublishedStatus {
  status: CrawlStatus;
  plan: CrawlPlan;
  /** When the last refresh ended or, before any, the first crawl. */
  refreshedAt?: number;
}

/** The key under which the state store keeps `refreshedAt`. */
export const REFRESHED_AT_KEY = 'refreshed-at';
