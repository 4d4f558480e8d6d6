import {
  ANALYZER_VERSION,
  type ContentSelectors,
  type DataFolder,
  EXTRACTORS,
  SCHEMA,
  SnapshotFile,
} from '../../../common/index.js';
import { FIELDS } from './fields.js';
import { REBUILD_REMEDY } from './IndexFile.js';
import { INDEX_VERSION, OLDEST_INDEX_VERSION } from './IndexFileWriter.js';

/** The names of a segment's files. */
export interface SegmentFiles {
  file: string;
  deletions?: string;
  /** PageRank, link text and duplicate groups, from the last link pass. A newer segment has none yet. */
  links?: string;
}

/** Names the files that make up the index. Publishing one switches them all at once. */
export interface Manifest {
  /** Of the code and the selectors that made the index. */
  fingerprint: string;
  /** Its postings and lengths go by the numbers of these. Version 1 does not name them. */
  textFields?: string[];
  logId: string;
  /** The index holds the page log up to this record. */
  sequence: number;
  /** Templates are settled, segments merged, and the link pass has seen every page. */
  isFinished: boolean;
  /** Names the site-wide signals that a finished index has. */
  signals?: string;
  pages: number;
  /** Milliseconds since 1970. */
  updatedAt: number;
  segments: SegmentFiles[];
  aliases?: string;
  templates?: string;
}

const FIRST_TEXT_FIELDS = ['title', 'description', 'url', 'headings', 'definitions', 'emphasis', 'body'];

/** An index with another one is rebuilt by the next run. */
export function fingerprintOf({ keep, drop, ...others }: ContentSelectors): string {
  return JSON.stringify([
    ANALYZER_VERSION,
    EXTRACTORS.fingerprint,
    keep,
    drop,
    SCHEMA.fingerprint,
    INDEX_VERSION,
    others,
  ]);
}

export function selectorsOf({ fingerprint }: Manifest): ContentSelectors {
  const [, , keep, drop, , , others] = JSON.parse(fingerprint) as [
    unknown,
    unknown,
    ContentSelectors['keep'],
    ContentSelectors['drop'],
    unknown,
    unknown,
    Partial<ContentSelectors>?,
  ];
  return { keep, drop, ...others };
}

/** Whether today's code can search it, outdated or not. */
export function isSearchable({ textFields = FIRST_TEXT_FIELDS }: Manifest): boolean {
  return textFields.join() === FIELDS.join();
}

export function manifestFile(data: DataFolder): SnapshotFile<Manifest> {
  return new SnapshotFile(data.fileSystem, data.index, {
    name: 'manifest',
    version: INDEX_VERSION,
    oldestVersion: OLDEST_INDEX_VERSION,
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
