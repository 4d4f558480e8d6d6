import { join } from 'node:path';
import { DamagedDataError, type DataFolder, hashText } from '../../../common/index.js';
import { IndexFile } from '../format/IndexFile.js';
import { filesOf, isSearchable, type Manifest, manifestFile } from '../format/manifest.js';
import { ReadCache } from '../format/ReadCache.js';
import { Aliases } from './Aliases.js';
import { Segment } from './Segment.js';

/** For blocks of the dictionary and the heads of pages. Each search thread has its own. */
const CACHE_BYTES = 24 << 20;

export interface DocumentAddress {
  segment: Segment;
  doc: number;
}

/** The index as one manifest describes it. It holds its files open, so it stays whole while the indexer goes on. */
export class IndexSnapshot {
  readonly segments: Segment[];
  private readonly files = new Map<string, IndexFile>();
  private readonly cache: ReadCache;

  /** Undefined until there is an index to search. Files that `previous` has open are shared with it. */
  static open(data: DataFolder, previous?: IndexSnapshot): IndexSnapshot | undefined {
    const manifests = manifestFile(data);
    for (;;) {
      const generation = manifests.generation();
      try {
        const manifest = manifests.read();
        return manifest && isSearchable(manifest) ? new IndexSnapshot(data, manifest, generation, previous) : undefined;
      } catch (error) {
        // The indexer may have published again, and swept away a file that this manifest names.
        if (!(error instanceof DamagedDataError) || manifests.generation() === generation) throw error;
      }
    }
  }

  private constructor(
    readonly data: DataFolder,
    readonly manifest: Manifest,
    private readonly generation: number,
    previous?: IndexSnapshot,
  ) {
    this.cache = previous?.cache ?? new ReadCache(CACHE_BYTES);
    try {
      for (const name of filesOf(manifest)) {
        const shared = previous?.files.get(name)?.share();
        this.files.set(name, shared ?? IndexFile.open(data.fileSystem, join(data.index, name), this.cache));
      }
      this.segments = manifest.segments.map((names) => new Segment(names, (name) => this.file(name)));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get bytes(): number {
    return [...this.files.values()].reduce((sum, file) => sum + file.bytes, 0);
  }

  /** False once another manifest is published, or the index is deleted and made anew. */
  isCurrent(): boolean {
    const names = new Set(this.data.fileSystem.list(this.data.index));
    const isNewest = manifestFile(this.data).generation() === this.generation;
    return isNewest && [...this.files.keys()].every((name) => names.has(name));
  }

  /** The page with this URL key, or the page that it is an alias of. */
  find(key: string): DocumentAddress | undefined {
    const { aliases } = this.manifest;
    const hash = Aliases.read(aliases === undefined ? undefined : this.file(aliases)).resolve(hashText(key));
    for (const segment of this.segments) {
      const doc = segment.find(hash);
      if (doc >= 0) return { segment, doc };
    }
    return undefined;
  }

  close(): void {
    for (const file of this.files.values()) file.release();
    this.files.clear();
  }

  private file(name: string): IndexFile {
    return this.files.get(name) as IndexFile;
  }
}
