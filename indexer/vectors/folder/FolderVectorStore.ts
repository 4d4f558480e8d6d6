import { join } from 'node:path';
import { crc32 } from 'node:zlib';
import { allOver, type DataFolder, modelId, type ModelPin, type Passage } from '../../../common/index.js';
import type { ListedPage, PageVersion, VectorStore, VectorWriter } from '../VectorStore.js';
import { SpaceWriter } from './SpaceWriter.js';
import { vectorFolder, type VectorManifest, vectorManifest } from './vectorFiles.js';

const FILE_NAME = /^(\w+)-(\d+)\.(vectors|pages)(?:\.tmp)?$/;
const NO_VECTORS: VectorManifest = { spaces: [], serial: 0 };
/** Passages of one page that are embedded side by side, so that a long page uses all threads. */
const PASSAGES_AT_ONCE = 8;

/** Throws BusyError if another process is embedding. It is apart from the index's lock, since this work takes long. */
export function lockVectors(data: DataFolder): Promise<{ close(): Promise<void> }> {
  const refusal = `Another indexer is embedding the pages of ${data.root}. Wait for it to end, or stop it.`;
  return data.fileSystem.openDatabase(join(vectorFolder(data), 'lock'), refusal);
}

/** The vectors of a data folder. They lie beside the index, so that no rebuild or merge touches them. */
export class FolderVectorStore implements VectorStore {
  constructor(private readonly data: DataFolder) {}

  wantedModel(): Promise<ModelPin | undefined> {
    return new Promise((resolve) => resolve(vectorManifest(this.data).read()?.spaces.at(-1)?.pin));
  }

  /** Of the list of pages that the published vectors agree with. */
  publishedStamp(): string | undefined {
    return vectorManifest(this.data).read()?.stamp;
  }

  open(pin: ModelPin, recipe: string): Promise<VectorWriter> {
    return new Promise((resolve) => resolve(new FolderVectorWriter(this.data, pin, crc32(recipe))));
  }

  clear(): Promise<void> {
    const names = this.data.fileSystem.list(vectorFolder(this.data));
    const serial = names.reduce((most, name) => Math.max(most, Number(FILE_NAME.exec(name)?.[2] ?? 0)), 0);
    return publish(this.data, { spaces: [], serial });
  }
}

class FolderVectorWriter implements VectorWriter {
  private manifest: VectorManifest;
  private serial: number;
  private readonly target: SpaceWriter;
  /** Another model's, which serve meanwhile, and from which removed pages must go too. */
  private serving?: SpaceWriter;
  private hasChanged: boolean;

  constructor(
    private readonly data: DataFolder,
    pin: ModelPin,
    private readonly recipe: number,
  ) {
    const { spaces, serial } = (this.manifest = vectorManifest(data).read() ?? NO_VECTORS);
    const id = modelId(pin);
    const own = spaces.find((space) => modelId(space.pin) === id);
    const present = data.fileSystem.list(vectorFolder(data)).flatMap((name) => {
      const match = FILE_NAME.exec(name);
      return match ? [{ name, model: match[1], number: Number(match[2]) }] : [];
    });
    // What a killed run had embedded, and not yet published.
    const saved = present.filter(
      ({ name, model, number }) => number > serial && model === id && name.endsWith('.vectors'),
    );
    this.serial = present.reduce((most, { number }) => Math.max(most, number), serial);
    const nextName = (model: string): string => `${model}-${++this.serial}`;
    const files = [...(own?.files ?? []), ...saved.map(({ name }) => name)];
    this.target = new SpaceWriter(data, { pin, files, pages: own?.pages }, nextName);
    this.serving = spaces[0] && spaces[0] !== own ? new SpaceWriter(data, spaces[0], nextName) : undefined;
    this.hasChanged = saved.length > 0 || JSON.stringify(spaces.at(-1)?.pin) !== JSON.stringify(pin);
  }

  async keepOnly(pages: readonly ListedPage[], stamp: string): Promise<ListedPage[]> {
    const listed = new Set(pages.map(({ key }) => key));
    let erases = false;
    for (const { pages: entries } of this.spaces)
      for (const key of entries.keys()) if (!listed.has(key)) erases = entries.delete(key);
    if (erases || this.hasChanged || stamp !== this.manifest.stamp) await this.save({ erases }, stamp);
    return pages.filter(({ key, sequence }) => {
      const entry = this.target.pages.get(key);
      return entry?.sequence !== sequence || entry.recipe !== this.recipe;
    });
  }

  claim(_page: PageVersion, work: () => Promise<void>): Promise<boolean> {
    return work().then(() => true);
  }

  async put(
    { key, sequence }: PageVersion,
    passages: readonly Passage[],
    embed: (passage: Passage) => Promise<Int8Array>,
  ): Promise<void> {
    const rows = new Uint32Array(passages.length);
    this.hasChanged = true;
    for (let start = 0; start < passages.length; start += PASSAGES_AT_ONCE) {
      const some = passages.slice(start, start + PASSAGES_AT_ONCE);
      rows.set(await allOver(some.map((passage) => this.target.rowOf(passage, embed))), start);
    }
    this.target.pages.set(key, {
      sequence,
      recipe: this.recipe,
      rows,
      marks: Uint32Array.from(passages, ({ mark }) => mark),
    });
  }

  async publish(isComplete: boolean): Promise<void> {
    const replaces = isComplete && this.serving !== undefined;
    if (replaces) this.serving = void this.serving?.close();
    if (this.hasChanged || replaces) await this.save({ tidies: isComplete }, this.manifest.stamp);
  }

  close(): void {
    for (const space of this.spaces) space.close();
  }

  private get spaces(): SpaceWriter[] {
    return this.serving ? [this.serving, this.target] : [this.target];
  }

  private async save(how: { erases?: boolean; tidies?: boolean }, stamp?: string): Promise<void> {
    const spaces = [];
    for (const space of this.spaces) spaces.push(await space.save(how));
    await publish(this.data, (this.manifest = { spaces, serial: this.serial, stamp }));
  }
}

/** Files that it no longer names are deleted. A server that has them open keeps them. */
async function publish(data: DataFolder, manifest: VectorManifest): Promise<void> {
  await vectorManifest(data).publish(manifest);
  const named = new Set(manifest.spaces.flatMap(({ files, pages }) => [...files, pages]));
  for (const name of data.fileSystem.list(vectorFolder(data)))
    if (FILE_NAME.test(name) && !named.has(name)) await data.fileSystem.remove(join(vectorFolder(data), name));
}
