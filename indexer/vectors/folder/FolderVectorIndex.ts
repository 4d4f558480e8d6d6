import { cosine, DamagedDataError, type DataFolder, type ModelPin, signBits } from '../../../common/index.js';
import type { Neighbour, VectorIndex, VectorSource } from '../VectorStore.js';
import { PageRows } from './PageRows.js';
import { bytesOf, CheckedFile, RowFile, vectorManifest, type VectorSpace } from './vectorFiles.js';
import { bestBySignProduct } from './signProducts.js';
import { SignTable } from './SignTable.js';

const CHECK_INTERVAL_MS = 250;
/** Sign bits only roughly tell a vector, and a page has several passages, so this many are read for each page wanted. */
const PASSAGES_A_PAGE = 4;
export const RESCORED_PASSAGES = 300;
/** The more passages there are, the more of them have signs like the query's by chance. */
const SHORTLISTED_SHARE = 0.01;

/** The published vectors of one model. Only their sign bits are in memory, and the best by those are read and rescored. */
class FolderVectorIndex implements VectorIndex {
  readonly pin: ModelPin;
  holders = 1;
  private readonly files: RowFile[] = [];
  private readonly pages: PageRows;
  private readonly signTable: SignTable;

  constructor(data: DataFolder, { pin, files, pages }: VectorSpace) {
    this.pin = pin;
    const table = new CheckedFile(data, pages as string);
    try {
      this.pages = new PageRows(table.read(0));
      for (const name of files) this.files.push(new RowFile(data, name, pin.dimensions));
      const rowCount = this.files.reduce((sum, { rows }) => sum + rows, 0);
      this.signTable = new SignTable(rowCount, pin.dimensions);
      let offset = 0;
      for (const file of this.files) {
        bytesOf(this.signTable.bits).set(file.readSignBits(), offset);
        offset += (file.rows * pin.dimensions) / 8;
      }
    } catch (error) {
      this.release();
      throw error;
    } finally {
      table.close();
    }
  }

  nearest(query: Float32Array, limit: number, keys?: readonly string[]): Promise<Neighbour[]> {
    const { pages, signTable } = this;
    const { starts } = pages;
    const signs = signBits(query);
    const among = (first: number, end: number, count: number): number[] =>
      signTable.nearest(signs, pages.rows, first, end, count);
    const count = Math.max(RESCORED_PASSAGES, limit * PASSAGES_A_PAGE);
    const shortlisted = Math.max(3 * count, SHORTLISTED_SHARE * pages.rows.length);
    const passages = keys
      ? keys
          .map((key) => pages.find(key))
          .flatMap((page) => (page < 0 ? [] : among(starts[page], starts[page + 1], PASSAGES_A_PAGE)))
      : bestBySignProduct(query, signTable.bits, pages.rows, among(0, pages.rows.length, shortlisted), count);
    const best = new Map<number, { passage: number; similarity: number }>();
    for (const passage of passages) {
      const [page, similarity] = [pages.pageOf(passage), cosine(query, this.vectorOf(pages.rows[passage]))];
      if (similarity > (best.get(page)?.similarity ?? -Infinity)) best.set(page, { passage, similarity });
    }
    const nearest = [...best].sort((a, b) => b[1].similarity - a[1].similarity || a[0] - b[0]).slice(0, limit);
    return Promise.resolve(
      nearest.map(([page, { passage, similarity }]) => ({
        key: pages.keyOf(page),
        sequence: pages.sequences[page],
        similarity,
        mark: pages.marks[passage],
      })),
    );
  }

  /** Reads every vector, which verifies it. */
  verify(): void {
    for (const file of this.files) {
      file.readHashes();
      for (let row = 0; row < file.rows; row++) file.readVector(row);
    }
  }

  release(): void {
    if (--this.holders === 0) for (const file of this.files) file.close();
  }

  private vectorOf(row: number): Int8Array {
    let at = 0;
    for (; row >= this.files[at].rows; at++) row -= this.files[at].rows;
    return this.files[at].readVector(row);
  }
}

/** Lends out the newest vectors of a data folder, or of its manual until the user has a crawl. */
export class FolderVectorSource implements VectorSource {
  private newest?: FolderVectorIndex;
  private seen = '';
  private checkedAt = -Infinity;

  constructor(
    private readonly data: DataFolder,
    private readonly checkIntervalMs = CHECK_INTERVAL_MS,
  ) {}

  acquire(): Promise<VectorIndex | undefined> {
    return new Promise((resolve) => {
      if (performance.now() - this.checkedAt >= this.checkIntervalMs) this.refresh();
      if (this.newest) this.newest.holders++;
      resolve(this.newest);
    });
  }

  close(): void {
    this.newest?.release();
    [this.newest, this.seen] = [undefined, ''];
  }

  private refresh(): void {
    const folder = this.data.current();
    const manifest = vectorManifest(folder);
    for (let generation; this.seen !== `${(generation = manifest.generation())} ${folder.root}`;) {
      try {
        const space = manifest.read()?.spaces.at(0);
        const next = space && new FolderVectorIndex(folder, space);
        this.newest?.release();
        [this.newest, this.seen] = [next, `${generation} ${folder.root}`];
      } catch (error) {
        // The indexer may have published again, and swept away a file that this manifest names.
        if (!(error instanceof DamagedDataError) || manifest.generation() === generation) throw error;
      }
    }
    this.checkedAt = performance.now();
  }
}

/** Verifies every checksum of a folder's vectors. Each problem names the damage and the remedy. */
export function checkVectors(data: DataFolder): string[] {
  const manifest = vectorManifest(data);
  const generation = manifest.generation();
  try {
    for (const space of manifest.read()?.spaces ?? []) {
      const index = new FolderVectorIndex(data, space);
      try {
        index.verify();
      } finally {
        index.release();
      }
    }
    return [];
  } catch (error) {
    if (!(error instanceof DamagedDataError)) throw error;
    return manifest.generation() === generation ? [error.message] : checkVectors(data);
  }
}
