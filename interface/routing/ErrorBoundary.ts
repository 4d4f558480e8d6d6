import type { Context } from 'koa';
import type { Logger } from '../config/dependencies.js';
import type { Views } from '../presentation/Views.js';
import type { Addresses } from '../http/Addresses.js';
import type { HttpError } from '../http/HttpError.js';
import { refusalFor } from '../http/refusals.js';

const HEADINGS: Record<number, string> = {
  400: 'That request cannot be answered',
  401: 'This needs a token',
  403: 'That is not available',
  404: 'Nothing is here',
  422: 'No cached copy can be shown',
  429: 'Please wait a moment',
  503: 'Search is unavailable for a moment',
};

/** Turns whatever was thrown into an answer: a page for people, and JSON for programs. */
export class ErrorBoundary {
  constructor(
    private readonly views: Views,
    private readonly addresses: Addresses,
    private readonly logger: Logger,
  ) {}

  async guard(http: Context, work: () => Promise<void>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.answer(http, refusalFor(error, this.logger));
    }
  }

  private answer(http: Context, { status, code, message, parameter }: HttpError): void {
    http.status = status;
    http.set('Cache-Control', 'no-store');
    if (status === 401) http.set('WWW-Authenticate', 'Bearer');
    if (status === 503) http.set('Retry-After', '1');
    // A refused host may be a hostile page, which is shown no name or logo.
    if (!wantsPage(http) || code === 'unknown_host') {
      http.body = { error: { code, message, parameter } };
      return;
    }
    const links = this.addresses.linksFor(http);
    const heading = HEADINGS[status] ?? 'That did not work';
    const asked = new URLSearchParams(http.querystring);
    if (status !== 401) return this.views.send({ http, links }, 'error', { heading, message, query: asked.get('q') });
    asked.delete('token');
    const next = http.method === 'POST' ? (asked.get('next') ?? '') : `${http.path}?${asked.toString()}`;
    this.views.send({ http, links }, 'signIn', { heading, message, next });
  }
}

function wantsPage(http: Context): boolean {
  return !http.path.startsWith('/api/') && (http.path.endsWith('.html') || http.get('accept').includes('text/html'));
}
