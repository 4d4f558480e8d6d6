import { errorCode, errorMessage } from '../../common/index.js';

/** `unreachable`: no connection came about. `broken`: it failed midway. `final`: trying again in this run is no use. */
export type FailureKind = 'unreachable' | 'broken' | 'timeout' | 'final';

/** Its message is the kind of failure, then optionally a colon and more. */
export class FetchError extends Error {
  constructor(
    message: string,
    readonly kind: FailureKind,
  ) {
    super(message);
  }
}

/** The answer breaks the rules of HTTP. */
export class MalformedAnswer extends FetchError {}

export const connectionBroken = (): FetchError => new FetchError('connection broken', 'broken');

/** The crawl is being stopped. The URL stays queued. */
export class CrawlStopped extends Error {}

const KNOWN_FAILURES: Record<string, [string, FailureKind]> = {
  ECONNREFUSED: ['connection refused', 'unreachable'],
  ENOTFOUND: ['host name not found', 'unreachable'],
  EAI_AGAIN: ['host name could not be looked up', 'unreachable'],
  ENETUNREACH: ['network unreachable', 'unreachable'],
  EHOSTUNREACH: ['host unreachable', 'unreachable'],
  ETIMEDOUT: ['connection timed out', 'unreachable'],
  UND_ERR_CONNECT_TIMEOUT: ['connection timed out', 'unreachable'],
  ECONNRESET: ['connection broken', 'broken'],
  EPIPE: ['connection broken', 'broken'],
  UND_ERR_SOCKET: ['connection broken', 'broken'],
  UND_ERR_RES_CONTENT_LENGTH_MISMATCH: ['connection broken', 'broken'],
  ERR_SSL_WRONG_VERSION_NUMBER: ['not an https server: try http://', 'final'],
  // A leaf that comes alone looks the same whether an intermediate or a private root has signed it.
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: [
    'certificate not trusted: the server sends no intermediate certificate; have it send its full chain, ' +
      'or name the missing intermediate or private authority with --ca',
    'final',
  ],
  CERT_HAS_EXPIRED: ["certificate not trusted: it has expired; renew it, or check this machine's clock", 'final'],
  ERR_TLS_CERT_ALTNAME_INVALID: ['certificate not trusted: it is for another host; use a name that it lists', 'final'],
};

export function asFetchError(error: Error): FetchError | CrawlStopped {
  if (error instanceof FetchError || error instanceof CrawlStopped) return error;
  const code = errorCode(error) ?? '';
  if (code in KNOWN_FAILURES) return new FetchError(...KNOWN_FAILURES[code]);
  if (/CERT|SIGNATURE/.test(code)) {
    return new FetchError(`certificate not trusted: ${code}; name a private authority with --ca`, 'final');
  }
  const isMalformed = error.name === 'HTTPParserError';
  return new (isMalformed ? MalformedAnswer : FetchError)(
    `no valid answer: ${errorMessage(error).slice(0, 200)}`,
    'final',
  );
}
