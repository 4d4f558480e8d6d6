import { type DataFolder, modelId, type ModelPin, type Passage } from '../../../common/index.js';
import { encodePageRows, type PageRowsEntry, PageRows } from './PageRows.js';
import { CheckedFile, encodeRows, RowFile, type VectorRow, type VectorSpace, writeVectorFile } from './vectorFiles.js';

const FULL_FILE_ROWS = 32_768;
const MOST_SMALL_FILES = 24;
/** What a kill can cost, at most: a few seconds of the model's work. */
const UNSAVED_ROWS = 64;
const GARBAGE_SHARE = 0.2;

/** Adds to the vectors of one model, and erases from them. Nothing is visible until the manifest names what `save` gives. */
export class SpaceWriter {
  readonly pin: ModelPin;
  readonly pages: Map<string, PageRowsEntry>;
  private files: RowFile[] = [];
  private rowsByHash = new Map<string, number>();
  private rowCount = 0;
  private unsaved: VectorRow[] = [];
  private saving: Promise<void> = Promise.resolve();
  private readonly embedding = new Map<string, Promise<number>>();

  /** `nextName` gives a new file's name, less its ending. */
  constructor(
    private readonly data: DataFolder,
    { pin, files, pages }: VectorSpace,
    private readonly nextName: (model: string) => string,
  ) {
    this.pin = pin;
    for (const name of files) this.addFile(name);
    const file = pages === undefined ? undefined : new CheckedFile(data, pages);
    try {
      this.pages = file ? new PageRows(file.read(0)).entries() : new Map<string, PageRowsEntry>();
    } finally {
      file?.close();
    }
  }

  /** The row of a passage's vector, which is made only if no passage with its text has one. */
  async rowOf(passage: Passage, embed: (passage: Passage) => Promise<Int8Array>): Promise<number> {
    const { hash } = passage;
    const known = this.rowsByHash.get(hash) ?? this.embedding.get(hash);
    if (known !== undefined) return known;
    const adding = embed(passage).then((vector) => this.add({ hash, vector }));
    this.embedding.set(hash, adding);
    return adding.finally(() => this.embedding.delete(hash));
  }

  /** Writes it out. `erases`: no vector that has lost its pages may stay. `tidies`: only much garbage need go. */
  async save({ erases = false, tidies = false }): Promise<VectorSpace> {
    await this.saveRows();
    const isLive = new Uint8Array(this.rowCount);
    for (const { rows } of this.pages.values()) for (const row of rows) isLive[row] = 1;
    const garbage = this.rowCount - isLive.reduce((sum, live) => sum + live, 0);
    const dropsGarbage = garbage > (erases ? 0 : tidies ? this.rowCount * GARBAGE_SHARE : Infinity);
    const smallFiles = this.files.filter(({ rows }) => rows < FULL_FILE_ROWS).length;
    if (dropsGarbage || smallFiles > MOST_SMALL_FILES) await this.rewrite(dropsGarbage ? isLive : isLive.fill(1));
    const pages = `${this.nextName(modelId(this.pin))}.pages`;
    await writeVectorFile(this.data, pages, [encodePageRows(this.pages)]);
    return { pin: this.pin, files: this.files.map(({ name }) => name), pages };
  }

  close(): void {
    for (const file of this.files.splice(0)) file.close();
  }

  private async add(row: VectorRow): Promise<number> {
    const number = this.rowCount++;
    this.rowsByHash.set(row.hash, number);
    if (this.unsaved.push(row) >= UNSAVED_ROWS) await this.saveRows();
    return number;
  }

  /** One at a time, since the order of the files numbers the rows. */
  private saveRows(): Promise<void> {
    const rows = this.unsaved.splice(0);
    return (this.saving = this.saving.then(async () => {
      if (rows.length > 0) this.files.push(await this.writeRows(rows));
    }));
  }

  private async writeRows(rows: readonly VectorRow[]): Promise<RowFile> {
    const name = `${this.nextName(modelId(this.pin))}.vectors`;
    await writeVectorFile(this.data, name, encodeRows(rows));
    return new RowFile(this.data, name, this.pin.dimensions);
  }

  private addFile(name: string): void {
    const file = new RowFile(this.data, name, this.pin.dimensions);
    this.files.push(file);
    for (const hash of file.readHashes()) this.rowsByHash.set(hash, this.rowCount++);
  }

  /** Merges the small files and those with rows to drop. The others stay as they are, and come first. */
  private async rewrite(isKept: Uint8Array): Promise<void> {
    let end = 0;
    const old = this.files.map((file) => ({ file, first: (end += file.rows) - file.rows }));
    const stays = ({ file, first }: (typeof old)[number]): boolean =>
      file.rows >= FULL_FILE_ROWS && !isKept.subarray(first, first + file.rows).includes(0);
    const newRows = new Uint32Array(this.rowCount);
    const merged: VectorRow[] = [];
    [this.files, this.rowsByHash, this.rowCount] = [[], new Map<string, number>(), 0];
    for (const each of [...old.filter(stays), ...old.filter((other) => !stays(other))]) {
      const { file, first } = each;
      const isStaying = stays(each);
      for (const [row, hash] of file.readHashes().entries()) {
        if (!isKept[first + row]) continue;
        this.rowsByHash.set(hash, (newRows[first + row] = this.rowCount++));
        if (!isStaying && merged.push({ hash, vector: file.readVector(row) }) === FULL_FILE_ROWS)
          this.files.push(await this.writeRows(merged.splice(0)));
      }
      if (isStaying) this.files.push(file);
      else file.close();
    }
    if (merged.length > 0) this.files.push(await this.writeRows(merged));
    for (const entry of this.pages.values()) entry.rows = entry.rows.map((row) => newRows[row]);
  }
}
