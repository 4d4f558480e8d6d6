import type { DataFolder } from '../../common/index.js';
import { IndexSnapshot } from '../../indexer/index.js';
import type { IndexLease, IndexSource } from '../retrieval/SearchIndex.js';
import { WEIGHTS, type Weights } from '../scoring/weights.js';
import { EmbeddedIndex } from './EmbeddedIndex.js';
import { PrunedSearch } from './PrunedSearch.js';
import { ExhaustiveSearch } from './SegmentSearch.js';

const DEFAULT_CHECK_INTERVAL_MS = 10;
const DEFAULT_CACHE_BYTES = 48 << 20;

export interface FolderSourceOptions {
  /** How often, at most, to look for a new index. Each look lists a few folders. Default: 10. */
  checkIntervalMs?: number;
  /** For the postings that were read lately. Default: 48 MiB. */
  cacheBytes?: number;
  /** For experiments in ranking. */
  weights?: Weights;
  /** Score every match in full. It gives the same results more slowly, and is there to prove that. */
  exhaustive?: boolean;
}

interface OpenIndex {
  snapshot: IndexSnapshot;
  index: EmbeddedIndex;
  /** Leases, and one more while it is the newest. */
  holders: number;
}

/** Lends out the newest index of a data folder, or of its manual until the user has a crawl. */
export class FolderIndexSource implements IndexSource {
  private newest?: OpenIndex;
  private checkedAt = -Infinity;

  constructor(
    private readonly data: DataFolder,
    private readonly options: FolderSourceOptions = {},
  ) {}

  acquire(): IndexLease | undefined {
    const now = performance.now();
    if (!this.newest || now - this.checkedAt >= (this.options.checkIntervalMs ?? DEFAULT_CHECK_INTERVAL_MS)) {
      this.refresh();
      this.checkedAt = now;
    }
    const open = this.newest;
    if (!open) return undefined;
    open.holders++;
    return { index: open.index, isManual: open.snapshot.data.holdsManual, release: () => release(open) };
  }

  close(): void {
    this.replace(undefined);
  }

  private refresh(): void {
    const folder = this.data.current();
    const previous = this.newest?.snapshot.data.root === folder.root ? this.newest.snapshot : undefined;
    if (previous?.isCurrent()) return;
    const snapshot = IndexSnapshot.open(folder, previous);
    try {
      const { weights = WEIGHTS, exhaustive: isExhaustive, cacheBytes = DEFAULT_CACHE_BYTES } = this.options;
      this.replace(
        snapshot && {
          snapshot,
          index: new EmbeddedIndex(snapshot, weights, isExhaustive ? ExhaustiveSearch : PrunedSearch, cacheBytes),
          holders: 1,
        },
      );
    } catch (error) {
      snapshot?.close();
      throw error;
    }
  }

  private replace(next: OpenIndex | undefined): void {
    if (this.newest) release(this.newest);
    this.newest = next;
  }
}

function release(open: OpenIndex): void {
  if (--open.holders === 0) open.snapshot.close();
}
