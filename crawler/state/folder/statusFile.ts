import { type DataFolder, SnapshotFile } from '../../../common/index.js';
import type { PublishedStatus } from '../PublishedStatus.js';

/** A crawler that has been silent for this long was killed. */
const SILENCE_MS = 15_000;

export function statusFile(data: DataFolder): SnapshotFile<PublishedStatus> {
  return new SnapshotFile(data.fileSystem, data.crawl, {
    name: 'status',
    version: 1,
    remedy: 'Run crawl, which writes it anew.',
  });
}

/** Works during a crawl. Undefined before the first. */
export function readCrawlStatus(data: DataFolder): PublishedStatus | undefined {
  const published = statusFile(data).read();
  if (published && Date.now() - published.status.updatedAt > SILENCE_MS) published.status.running = false;
  return published;
}
