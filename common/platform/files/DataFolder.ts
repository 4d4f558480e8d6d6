import { join } from 'node:path';
import { DiskFileSystem } from './DiskFileSystem.js';
import type { FileSystem } from './FileSystem.js';

/** The `catalog` is the page log's list of its files. */
export type FolderPart = 'pages' | 'catalog' | 'crawl';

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

  /** Also true if the pages have gone missing since. */
  hasCrawl(): boolean {
    return this.hasPages() || this.hasHadPages();
  }

  /** The parts that a folder in use has lost. The index is not among them, since it is made from the pages. */
  missingParts(): FolderPart[] {
    // A crawl that begins meanwhile writes crawl/, then pages/, then its status, so they are read in reverse.
    const [hasHadPages, hasPages] = [this.hasHadPages(), this.hasPages()];
    if (!hasHadPages && !hasPages) return [];
    const parts: FolderPart[] = [];
    if (!hasPages) parts.push('pages');
    else if (!this.holds(this.pages, /^catalog/)) parts.push('catalog');
    if (!this.holds(this.crawl, /^(?:format|status)-/)) parts.push('crawl');
    return parts;
  }

  private hasPages(): boolean {
    return this.holds(this.pages, /^catalog|\.log$/);
  }

  /** A crawler's status and an index's manifest are written only once there is a page log. */
  private hasHadPages(): boolean {
    return this.holds(this.crawl, /^status-/) || this.holds(this.index, /^manifest-/);
  }

  private holds(folder: string, pattern: RegExp): boolean {
    return this.fileSystem.list(folder).some((name) => pattern.test(name));
  }
}
