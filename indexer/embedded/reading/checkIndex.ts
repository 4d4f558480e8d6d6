import { join } from 'node:path';
import { type DataFolder, DowserError, PageLogReader } from '../../../common/index.js';
import { IndexFile, REBUILD_REMEDY } from '../format/IndexFile.js';
import { filesOf, type Manifest, manifestFile } from '../format/manifest.js';
import { IndexSnapshot } from './IndexSnapshot.js';

/** Reads every byte of the index, and gives a line for each problem. An index that was never built has none. */
export function checkIndex(data: DataFolder): string[] {
  const manifests = manifestFile(data);
  for (;;) {
    const generation = manifests.generation();
    const problems = attempt(() => {
      const manifest = manifests.read();
      if (!manifest) return [];
      const damage = filesOf(manifest).flatMap((name) => attempt(() => verifyFile(data, name)));
      return damage.length > 0 ? damage : [...checkPages(data), ...checkLogPosition(data, manifest)];
    });
    // Files that a running indexer has swept away meanwhile are not missing.
    if (problems.length === 0 || manifests.generation() === generation) return problems;
  }
}

function attempt(check: () => string[]): string[] {
  try {
    return check();
  } catch (error) {
    if (error instanceof DowserError) return [error.message];
    throw error;
  }
}

function verifyFile(data: DataFolder, name: string): string[] {
  const file = IndexFile.open(data.fileSystem, join(data.index, name));
  try {
    file.verify();
    return [];
  } finally {
    file.release();
  }
}

function checkPages(data: DataFolder): string[] {
  const snapshot = IndexSnapshot.open(data);
  if (!snapshot) return [];
  try {
    const { segments, manifest } = snapshot;
    const keys = new Float64Array(segments.reduce((sum, segment) => sum + segment.liveCount, 0));
    let count = 0;
    for (const segment of segments) {
      const own = segment.readKeys();
      segment.forEachLive((doc) => (keys[count++] = own[doc]));
    }
    const problems = [
      count !== manifest.pages && `The index holds ${count} pages, and its manifest says ${manifest.pages}.`,
      keys.sort().some((key, at) => key === keys[at + 1]) && 'The index holds a page twice.',
      segments.some(({ links, size }) => links && links.readAdjustedRanks().length !== size) &&
        'Link data does not fit its segment.',
    ];
    return problems.filter((problem) => problem !== false).map((problem) => `${problem} ${REBUILD_REMEDY}`);
  } finally {
    snapshot.close();
  }
}

function checkLogPosition(data: DataFolder, { logId, sequence }: Manifest): string[] {
  const position = new PageLogReader(data).position();
  if (position?.id === logId && position.lastSequence >= sequence) return [];
  return ['The index was made from pages that the store no longer holds. Run crawl, then index.'];
}
