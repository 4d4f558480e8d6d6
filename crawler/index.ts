export type * from './CrawlOptions.js';
export { crawl } from './crawl.js';

export { Exporter } from './archive/exporting.js';
export * from './archive/importWarc.js';

export { FolderHome } from './frontier/folder/FolderHome.js';
export { readCrawlStatus } from './frontier/folder/statusFile.js';
export type { CrawlHome } from './frontier/Frontier.js';
export { copyFrontier, type MoveSteps } from './frontier/copyFrontier.js';
export { RedisHome } from './frontier/redis/RedisHome.js';

export type { CrawlPlan, Removal, Seed } from './plan/CrawlPlan.js';
export * from './plan/seeds.js';

export type { HeldBack } from './refresh/RemovalReview.js';
export { describeRemoval, parseRemoval } from './removal/removals.js';
export { removePages } from './removal/removePages.js';
export type { RemovalResult } from './removal/Remover.js';

export * from './report/checkStore.js';
export type { Skipped } from './report/CrawlMeter.js';
export type { CrawlSummary } from './report/CrawlSummary.js';
export type { PublishedStatus } from './report/StatusPublisher.js';
export * from './report/UrlNarrator.js';
