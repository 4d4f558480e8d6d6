import { readdir, readFile, realpath, stat } from 'node:fs/promises';
import { join, sep } from 'node:path';
import { unescape } from 'node:querystring';
import { errorCode, errorMessage, EXTRACTORS } from '../../common/index.js';
import { FetchError } from './FetchError.js';
import type { Fetcher, FetchRequest, FetchResponse, Headers } from './Fetcher.js';

const INDEX_FILES = ['index.html', 'index.htm'];
/** The lock that Office keeps beside an open file, and the rules for crawlers. */
const NO_DOCUMENT = /^~\$|^robots\.txt$/;
const ABSENT = ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG', 'ERR_INVALID_ARG_VALUE'];

/** Answers for a local folder as a static web server would. It never reads hidden files, nor outside the folder. */
export class FolderFetcher implements Fetcher {
  constructor(
    private readonly folder: string,
    private readonly baseUrl: string,
  ) {}

  /** The URL of every file that an extractor reads, linked or not. */
  async *pageUrls(path: string[] = []): AsyncGenerator<string> {
    const entries = await readdir(join(this.folder, ...path), { withFileTypes: true });
    for (const entry of entries.filter(({ name }) => !name.startsWith('.'))) {
      if (entry.isDirectory()) yield* this.pageUrls([...path, entry.name]);
      else if (EXTRACTORS.forFile(entry.name) && !NO_DOCUMENT.test(entry.name))
        yield this.urlOf([...path, INDEX_FILES.includes(entry.name) ? '' : entry.name]);
    }
  }

  async fetch({ url, headers, bodyLimit, keepsPrefix }: FetchRequest): Promise<FetchResponse> {
    const answer = (status: number, own: Headers = {}): FetchResponse => ({
      status,
      headers: own,
      body: Buffer.alloc(0),
      isOverLimit: false,
      waitedMs: 0,
    });
    const address = url.split('?', 1)[0];
    const name = unescape(address.slice(this.baseUrl.length));
    if (!address.startsWith(this.baseUrl) || /(?:^|[/\\])\./.test(name)) return answer(404);
    try {
      const file = await this.find(
        address.endsWith('/') ? INDEX_FILES.map((index) => name + index) : [name, `${name}.html`],
      );
      if (!file)
        return (await this.find([`${name}/index.html`])) ? answer(301, { location: `${address}/` }) : answer(404);
      const extractor = EXTRACTORS.forFile(file.name);
      // Reading a document again costs far more than reading a page.
      const etag = extractor?.group === 'html' ? undefined : `"${file.size}-${file.changedAt}"`;
      if (etag !== undefined && headers['if-none-match'] === etag) return answer(304);
      const response = answer(200, { 'content-type': extractor?.mediaTypes[0] ?? 'application/octet-stream', etag });
      const limit = bodyLimit(response);
      response.isOverLimit = limit > 0 && file.size > limit;
      if (limit > 0 && (!response.isOverLimit || keepsPrefix))
        response.body = (await readFile(file.path)).subarray(0, limit);
      return response;
    } catch (error) {
      throw new FetchError(`cannot be read: ${errorMessage(error)}`, 'final');
    }
  }

  private async find(
    names: string[],
  ): Promise<{ name: string; path: string; size: number; changedAt: number } | undefined> {
    // If the folder itself is missing, this throws, which is an outage and not a site whose pages are all gone.
    const root = join(await realpath(this.folder), sep);
    for (const name of names) {
      const path = await realpath(join(root, name)).catch((error: Error) =>
        ABSENT.includes(errorCode(error) ?? '') ? '' : Promise.reject(error),
      );
      const facts = path.startsWith(root) ? await stat(path) : undefined;
      if (facts?.isFile()) return { name, path, size: facts.size, changedAt: facts.ctimeMs };
    }
    return undefined;
  }

  private urlOf(path: string[]): string {
    return new URL(this.baseUrl + path.map((name) => name.replace(/[%?#\\\s]/g, encodeURIComponent)).join('/')).href;
  }
}
