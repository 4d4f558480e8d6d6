export type * from './run/CrawlOptions.js';
export { crawl } from './run/crawl.js';

export { Exporter } from './archive/exporting.js';
export * from './archive/importWarc.js';

export { FolderBackend } from './state/folder/FolderBackend.js';
export { readCrawlStatus } from './state/folder/statusFile.js';
export type { CrawlBackend } from './state/StateStore.js';
export { copyCrawl, type MoveSteps } from './run/copyCrawl.js';
export { RedisBackend } from './state/redis/RedisBackend.js';

export type { CrawlPlan, Removal, Seed } from './state/CrawlPlan.js';
export * from './frontier/plan/seeds.js';
export { readAddress } from './frontier/urls/addresses.js';

export type { StoppedFamily } from './frontier/families/FamilyGate.js';
export type { FailedLogin } from './pipeline/review/LoginCheck.js';
export type { HeldBack } from './pipeline/review/RemovalReview.js';
export { describeRemoval, parseRemoval } from './frontier/scope/removals.js';
export { removePages } from './run/removePages.js';
export type { RemovalResult } from './state/Inbox.js';

export * from './report/brokenLinks.js';
export * from './report/checkStore.js';
export { listUrls } from './report/listUrls.js';
export type { Skipped } from './report/CrawlMeter.js';
export type { CrawlSummary } from './report/CrawlSummary.js';
export type { PublishedStatus } from './state/PublishedStatus.js';
export * from './report/UrlNarrator.js';
export { MAX_TABS } from './fetch/browser/Browser.js';
export { findBrowser } from './fetch/browser/findBrowser.js';
