import { randomBytes } from 'node:crypto';
import { basename, join } from 'node:path';
import { type DataFolder, writeSyncedFile } from '../../../common/index.js';
import { encodeJson } from '../../support/bytes.js';
import { FIELDS } from '../format/fields.js';
import { IndexFile } from '../format/IndexFile.js';
import { singleSectionFile } from '../format/IndexFileWriter.js';
import { KeyTable } from '../../support/KeyTable.js';
import { filesOf, type Manifest, manifestFile } from '../format/manifest.js';
import { Spill } from '../../support/Spill.js';
import { SegmentMerger } from '../merging/SegmentMerger.js';
import { StreamedFile } from '../merging/StreamedFile.js';
import { Aliases } from '../reading/Aliases.js';
import { Segment } from '../reading/Segment.js';
import type { Pacer } from '../../support/Pacer.js';
import type { Template } from '../../signals/templates.js';

const FILE_KINDS = ['segment', 'deletions', 'links', 'aliases', 'templates', 'scratch'] as const;
type FileKind = (typeof FILE_KINDS)[number];
const OWN_FILE = new RegExp(`^[0-9a-f]{16}\\.(?:${FILE_KINDS.join('|')})$`);

export type ManifestState = Pick<Manifest, 'fingerprint' | 'logId' | 'sequence' | 'isFinished' | 'signals'>;

/**
 * The next state of the index. Every file is new and synced before a manifest names it, so readers see nothing
 * until `publish`, and a crash at any point leaves the last published index whole.
 */
export class IndexDraft {
  segments: Segment[] = [];
  aliases = new Aliases();
  /** By host. */
  templates: ReadonlyMap<string, Template> = new Map();
  private readonly names: Pick<Manifest, 'aliases' | 'templates'> = {};
  private readonly files = new Map<string, IndexFile>();
  private readonly withNewDeletions = new Set<Segment>();

  /** `published` is the manifest that readers use; the draft starts from it only if `continues`. */
  constructor(
    private readonly data: DataFolder,
    private published: Manifest | undefined,
    continues: boolean,
  ) {
    if (!published || !continues) return;
    try {
      const { segments, aliases, templates } = published;
      this.segments = segments.map((names) => new Segment({ ...names }, (name) => this.open(name)));
      this.names = { aliases, templates };
      if (aliases) this.aliases = Aliases.read(this.open(aliases));
      if (templates) this.templates = new Map(this.open(templates).json<[string, Template][]>('templates'));
    } catch (error) {
      this.close();
      throw error;
    }
  }

  get pages(): number {
    return this.segments.reduce((sum, segment) => sum + segment.liveCount, 0);
  }

  /** Deletes the pages with these key hashes. */
  delete(keys: readonly number[]): void {
    if (keys.length === 0) return;
    const table = new KeyTable(Float64Array.from(keys));
    this.deleteWhere((key) => table.indexOf(key) >= 0);
  }

  /** Asks about the key hash of each live page. */
  deleteWhere(isDeleted: (key: number) => boolean): void {
    for (const segment of this.segments) {
      const keys = segment.readKeys();
      segment.forEachLive((doc) => {
        if (!isDeleted(keys[doc])) return;
        segment.delete(doc);
        this.withNewDeletions.add(segment);
      });
    }
  }

  async addSegment(chunks: Uint8Array[]): Promise<void> {
    this.segments.push(new Segment({ file: await this.write('segment', chunks) }, (name) => this.open(name)));
  }

  /** The old segments stay readable until the next sweep. */
  async merge(group: Segment[], pacer: Pacer): Promise<Segment> {
    const file = await this.stream('segment', pacer, (target) => new SegmentMerger(group, target).merge());
    const merged = new Segment({ file }, (name) => this.open(name));
    this.segments = [...this.segments.filter((segment) => !group.includes(segment)), merged];
    return merged;
  }

  dropEmptySegments(): void {
    this.segments = this.segments.filter((segment) => segment.liveCount > 0);
  }

  async setLinks(segment: Segment, pacer: Pacer, fill: (target: StreamedFile) => Promise<void>): Promise<void> {
    segment.names.links = await this.stream('links', pacer, fill);
  }

  /** It is not synced, and no manifest will name it. */
  async scratchFile(chunks: Uint8Array[]): Promise<IndexFile> {
    const name = newName('scratch');
    const target = await this.data.fileSystem.openForAppending(this.pathOf(name));
    await target.append(chunks).finally(() => target.close());
    return this.open(name);
  }

  async discard(file: IndexFile): Promise<void> {
    file.release();
    this.files.delete(basename(file.path));
    await this.data.fileSystem.remove(file.path);
  }

  async setAliases(aliases: Aliases): Promise<void> {
    this.names.aliases = await this.write('aliases', aliases.encode());
    this.aliases = aliases;
  }

  async setTemplates(templates: ReadonlyMap<string, Template>): Promise<void> {
    this.names.templates = await this.write('templates', singleSectionFile('templates', encodeJson([...templates])));
    this.templates = templates;
  }

  spill(budget: number): Spill {
    return new Spill(this.data.fileSystem, this.pathOf(newName('scratch')), budget);
  }

  async publish(state: ManifestState): Promise<void> {
    this.dropEmptySegments();
    for (const segment of this.segments.filter((each) => this.withNewDeletions.has(each))) {
      const docs = Uint32Array.from(segment.deleted.keys()).filter((doc) => segment.deleted[doc] === 1);
      segment.names.deletions = await this.write('deletions', singleSectionFile('docs', docs));
    }
    this.withNewDeletions.clear();
    const manifest = { ...state, textFields: FIELDS, pages: this.pages, updatedAt: Date.now(), ...this.contents() };
    await manifestFile(this.data).publish(manifest);
    this.published = manifest;
    await this.sweep();
  }

  /** Removes the files that neither the published index nor this draft needs, those of a crashed run among them. */
  async sweep(): Promise<void> {
    const needed = new Set([...filesOf(this.contents()), ...(this.published ? filesOf(this.published) : [])]);
    for (const name of this.data.fileSystem.list(this.data.index)) {
      if (needed.has(name) || !OWN_FILE.test(name)) continue;
      this.files.get(name)?.release();
      this.files.delete(name);
      await this.data.fileSystem.remove(this.pathOf(name));
    }
  }

  close(): void {
    for (const file of this.files.values()) file.release();
    this.files.clear();
  }

  private contents(): Pick<Manifest, 'segments' | 'aliases' | 'templates'> {
    return { segments: this.segments.map(({ names }) => ({ ...names })), ...this.names };
  }

  private async write(kind: FileKind, chunks: Uint8Array[]): Promise<string> {
    const name = newName(kind);
    await writeSyncedFile(this.data.fileSystem, this.pathOf(name), chunks);
    return name;
  }

  private async stream(kind: FileKind, pacer: Pacer, fill: (target: StreamedFile) => Promise<void>): Promise<string> {
    const name = newName(kind);
    const target = await this.data.fileSystem.openForAppending(this.pathOf(name));
    await new StreamedFile(target, pacer).write(fill).finally(() => target.close());
    return name;
  }

  private open(name: string): IndexFile {
    const file = IndexFile.open(this.data.fileSystem, this.pathOf(name));
    this.files.set(name, file);
    return file;
  }

  private pathOf(name: string): string {
    return join(this.data.index, name);
  }
}

/** Names are never used twice, even after the manifest is lost, so a reader may trust a file that it has open. */
function newName(kind: FileKind): string {
  return `${randomBytes(8).toString('hex')}.${kind}`;
}
