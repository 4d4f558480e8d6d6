import type { Context } from 'koa';
import { DamagedDataError, DowserError } from '../../common/index.js';
import { NoIndexError, RequestError } from '../../ranker/index.js';
import type { Logger } from '../config/dependencies.js';
import type { Views } from '../presentation/Views.js';
import type { Addresses } from '../http/Addresses.js';
import { HttpError } from '../http/HttpError.js';

const PARAMETER_NAMES: Record<string, string> = { query: 'q', language: 'lang' };

const HEADINGS: Record<number, string> = {
  400: 'That request cannot be answered',
  401: 'This needs a token',
  403: 'That is not available',
  404: 'Nothing is here',
  422: 'No cached copy can be shown',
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
      this.answer(http, asRefusal(error) ?? this.reportFailure(error));
    }
  }

  /** The cause may name files or services, so it goes only to the log. */
  private reportFailure(error: unknown): HttpError {
    this.logger.error({ err: error }, 'request failed');
    if (error instanceof DamagedDataError)
      return new HttpError(500, 'damaged_data', 'Stored data is damaged. The operator should run the check command.');
    if (error instanceof DowserError)
      return new HttpError(503, 'unavailable', 'The index cannot be read at the moment. Try again shortly.');
    return new HttpError(500, 'internal_error', "Something went wrong. The cause is in the server's log.");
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

function asRefusal(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (error instanceof NoIndexError) return new HttpError(503, 'no_index', error.message);
  if (!(error instanceof RequestError)) return undefined;
  const name = PARAMETER_NAMES[error.parameter] ?? error.parameter;
  const message = error.message.startsWith(error.parameter)
    ? `The parameter ${name}${error.message.slice(error.parameter.length)}`
    : `The parameter ${name} is refused. ${error.message}`;
  return new HttpError(400, 'bad_parameter', message, name);
}
