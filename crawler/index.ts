export type * from './CrawlOptions.js';
export { crawl } from './CrawlRun.js';

export { Exporter } from './archive/exporting.js';
export * from './archive/importWarc.js';

export type { CrawlPlan, Removal, Seed } from './plan/CrawlPlan.js';
export * from './plan/seeds.js';

export type { HeldBack } from './refresh/RemovalReview.js';
export { describeRemoval, parseRemoval } from './removal/removals.js';
export { removePages } from './removal/removePages.js';
export type { RemovalResult } from './removal/Remover.js';

export * from './report/checkStore.js';
export type { Skipped } from './report/CrawlMeter.js';
export type { CrawlSummary } from './report/CrawlSummary.js';
export { type PublishedStatus, readCrawlStatus } from './report/statusFile.js';
export * from './report/UrlNarrator.js';
