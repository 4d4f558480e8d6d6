import { readFileSync } from 'node:fs';
import { VERSION } from '../../../common/index.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

export class OpenApiServlet implements Servlet {
  readonly path = '/api/openapi.json';
  readonly audience = 'searchers';
  readonly isCrossOrigin = true;
  private readonly document = JSON.parse(readFileSync(new URL('openapi.json', import.meta.url), 'utf8')) as {
    info: object;
  };

  serve({ http, links }: Exchange): void {
    const info = { ...this.document.info, version: VERSION };
    http.body = { ...this.document, info, servers: [{ url: links.absolute('') }] };
  }
}
