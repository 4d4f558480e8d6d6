import { randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { type DataFolder, readWholeFile, UnknownFormatError, writeSyncedFile } from '../../common/index.js';
import type { Removal } from './CrawlPlan.js';

const VERSION = 1;

export interface RemovalRequest {
  removals: Removal[];
  undo: boolean;
}

export interface RemovalResult {
  /** Pages taken out of the store. */
  removed: number;
  /** How many the store now holds. */
  pages: number;
  /** The removals that were added or undone, with those for other addresses of the same pages. */
  changed: Removal[];
  /** Stored pages that a removed URL only led to, or was a copy of. */
  stillStored: string[];
}

/** How `remove` reaches the crawler that has the store open. A request stays until it has been carried out. */
export class Inbox {
  private readonly folder: string;

  constructor(private readonly data: DataFolder) {
    this.folder = join(data.crawl, 'inbox');
  }

  async post(request: RemovalRequest): Promise<string> {
    const id = `${Date.now()}-${randomUUID()}`;
    await this.write(`${id}.request`, request);
    return id;
  }

  async takeResult(id: string): Promise<RemovalResult | undefined> {
    const name = `${id}.result`;
    if (!this.data.fileSystem.list(this.folder).includes(name)) return undefined;
    const result = this.read<RemovalResult>(name);
    await this.data.fileSystem.remove(join(this.folder, name));
    return result;
  }

  /** Carries out the waiting requests, oldest first. Resolves to whether there were any. */
  async serve(carryOut: (request: RemovalRequest) => Promise<RemovalResult>): Promise<boolean> {
    const names = this.data.fileSystem.list(this.folder).sort();
    const requests = names.filter((name) => name.endsWith('.request'));
    for (const name of requests) {
      const resultName = name.replace(/request$/, 'result');
      if (!names.includes(resultName)) await this.write(resultName, await carryOut(this.read<RemovalRequest>(name)));
      await this.data.fileSystem.remove(join(this.folder, name));
    }
    return requests.length > 0;
  }

  private read<Value>(name: string): Value {
    const path = join(this.folder, name);
    const { version, value } = JSON.parse(readWholeFile(this.data.fileSystem, path).toString()) as {
      version: number;
      value: Value;
    };
    if (version !== VERSION) throw new UnknownFormatError(path, version, VERSION);
    return value;
  }

  private async write(name: string, value: unknown): Promise<void> {
    const path = join(this.folder, name);
    await writeSyncedFile(this.data.fileSystem, `${path}.tmp`, [
      Buffer.from(JSON.stringify({ version: VERSION, value })),
    ]);
    await this.data.fileSystem.rename(`${path}.tmp`, path);
  }
}
