import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
import { errorCode } from '../../../common/index.js';
import { HttpError } from '../../http/HttpError.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

const FILE_NAME = /^[\w-]{1,100}\.(?:html|css|png)$/;

/** Dowser's own manual, which is one flat folder. */
export class ManualServlet implements Servlet {
  readonly path = '/manual{/{:name}}';
  readonly audience = 'searchers';

  constructor(private readonly folder: string) {}

  async serve({ http, pathParts, links }: Exchange): Promise<void> {
    if (http.path === '/manual') return http.redirect(links.to('/manual/'));
    const name = pathParts.name ?? 'index.html';
    const bytes = FILE_NAME.test(name) ? await this.read(name) : undefined;
    if (!bytes) throw new HttpError(404, 'not_found', 'The manual has no such page.');
    http.body = bytes;
    http.type = extname(name);
  }

  private async read(name: string): Promise<Buffer | undefined> {
    try {
      return await readFile(join(this.folder, name));
    } catch (error) {
      if (errorCode(error) === 'ENOENT') return undefined;
      throw error;
    }
  }
}
