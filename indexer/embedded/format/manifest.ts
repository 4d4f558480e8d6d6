import { type DataFolder, SnapshotFile } from '../../../common/index.js';
import { REBUILD_REMEDY } from './IndexFile.js';
import { INDEX_VERSION } from './IndexFileWriter.js';

/** The names of a segment's files. */
export interface SegmentFiles {
  file: string;
  deletions?: string;
  /** PageRank, link text and fold groups, from the last link pass. A newer segment has none yet. */
  links?: string;
}

/** Names the files that make up the index. Publishing one switches them all at once. */
export interface Manifest {
  /** Of the analyzer, the extractor and the settings that made the index. */
  fingerprint: string;
  logId: string;
  /** The index holds the page log up to this record. */
  sequence: number;
  /** Templates are settled, segments merged, and the link pass has seen every page. */
  isFinished: boolean;
  pages: number;
  /** Milliseconds since 1970. */
  updatedAt: number;
  segments: SegmentFiles[];
  aliases?: string;
  templates?: string;
}

export function manifestFile(data: DataFolder): SnapshotFile<Manifest> {
  return new SnapshotFile(data.fileSystem, data.index, {
    name: 'manifest',
    version: INDEX_VERSION,
    remedy: REBUILD_REMEDY,
  });
}

export function filesOf({
  segments,
  aliases,
  templates,
}: Pick<Manifest, 'segments' | 'aliases' | 'templates'>): string[] {
  const names = [...segments.flatMap(({ file, deletions, links }) => [file, deletions, links]), aliases, templates];
  return names.filter((name) => name !== undefined);
}
