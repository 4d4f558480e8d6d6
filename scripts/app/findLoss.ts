import { join } from 'node:path';
import type { DataFolder, FolderPart } from '../../common/index.js';
import type { Loss } from './Setup.js';

/** What a data folder that was in use no longer has, if anything. */
export function findLoss(data: DataFolder): Loss | undefined {
  const parts = data.missingParts();
  if (parts.length === 0) return undefined;
  const names = parts.map((part) => (part === 'catalog' ? join(data.pages, 'catalog-*.json') : data[part]));
  const [are, them] = parts.length > 1 ? ['are', 'them'] : ['is', 'it'];
  return {
    parts,
    hidesPages: parts[0] !== 'crawl',
    message: `${names.join(' and ')} ${are} missing or empty, though ${data.root} was in use. Restore ${them} from a backup, or ${remedyFor(parts)}.`,
  };
}

function remedyFor(parts: FolderPart[]): string {
  if (parts.length > 1) return 'crawl anew into another --data folder';
  return {
    pages: 'run crawl --refresh to fetch the pages again',
    catalog: 'run crawl, which writes it anew',
    crawl: 'export the pages and import them into a new --data folder',
  }[parts[0]];
}
