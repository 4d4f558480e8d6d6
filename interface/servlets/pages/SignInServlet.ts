import type { IncomingMessage } from 'node:http';
import type { AccessControl } from '../../access/AccessControl.js';
import { HttpError } from '../../http/HttpError.js';
import type { Servlet, Exchange } from '../../http/Servlet.js';

const MAX_FORM_BYTES = 2048;

/** Takes the token from a form, which keeps it out of addresses and so out of a proxy's log. */
export class SignInServlet implements Servlet {
  readonly path = '/signIn.html';
  readonly method = 'POST';
  readonly audience = 'anyone';

  constructor(private readonly access: AccessControl) {}

  async serve({ http, parameters, links }: Exchange): Promise<void> {
    const form = await readForm(http.req);
    this.access.signIn(http, form.get('token')?.trim() ?? '', links);
    const next = parameters.text('next') ?? '';
    const isOwnPage = /^\/\w[\w./-]*(?:\?[!-~]*)?$/.test(next);
    http.status = 303;
    http.redirect(links.to(isOwnPage ? next.replace(/\?$/, '') : '/searchPage.html'));
  }
}

async function readForm(request: IncomingMessage): Promise<URLSearchParams> {
  if (!(Number(request.headers['content-length']) <= MAX_FORM_BYTES))
    throw new HttpError(413, 'too_large', `The form must state its length, of at most ${MAX_FORM_BYTES} bytes.`);
  const chunks = (await request.toArray().catch(() => [])) as Buffer[];
  return new URLSearchParams(Buffer.concat(chunks).toString());
}
