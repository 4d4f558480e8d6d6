import { join } from 'node:path';
import { DiskFileSystem } from './DiskFileSystem.js';
import type { FileSystem } from './FileSystem.js';

/** Where each part of one search engine keeps its files. */
export class DataFolder {
  /** The page log. */
  readonly pages: string;
  /** The crawler's database, plan, status and inbox. */
  readonly crawl: string;
  readonly index: string;

  constructor(
    readonly root: string,
    readonly fileSystem: FileSystem = new DiskFileSystem(),
    readonly holdsManual = false,
  ) {
    this.pages = join(root, 'pages');
    this.crawl = join(root, 'crawl');
    this.index = join(root, 'index');
  }

  /** The crawl of Dowser's own manual has a folder to itself, so that it never mixes with the user's pages. */
  manual(): DataFolder {
    return new DataFolder(join(this.root, 'manual'), this.fileSystem, true);
  }

  /** The folder that commands read: the manual's, until the user has a crawl of their own. */
  current(): DataFolder {
    const manual = this.manual();
    return !this.hasCrawl() && manual.hasCrawl() ? manual : this;
  }

  hasCrawl(): boolean {
    return this.fileSystem.list(this.pages).length > 0;
  }
}
