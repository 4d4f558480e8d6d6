import { cleanUrl, type Mirror, parseWebUrl, toListedUrl } from '../../../common/index.js';
import { headerValue, isSuccess, redirectLocation, type ResponseHead } from '../../fetch/Fetcher.js';
import { type Rejection, rejection } from './parseResult.js';
import { describeMissingLogin } from './signIn.js';
import { declaredBy, describeOversize, unwanted } from './wantedTypes.js';

export interface Redirect {
  kind: 'redirect';
  url: string;
  /** As the redirect spelled it, with the session id that the server may insist on. */
  exactUrl?: string;
  isPermanent: boolean;
}

export interface BodySize {
  bytes: number;
  /** 0 for a media type that is not wanted. */
  limit: number;
  isOverLimit: boolean;
}

/** What a response means, whether it was fetched or read from an archive. Undefined if its body is to be parsed. */
export function readResponse(
  head: ResponseHead,
  body: BodySize,
  source: { url: string; mirror?: Mirror },
  secrets?: readonly string[],
): Redirect | Rejection | undefined {
  const { status } = head;
  const location = redirectLocation(head);
  const target = location === undefined ? undefined : parseWebUrl(location, source.url);
  if (isSuccess(head) && (location === undefined || target?.href === source.url))
    return readBody(head, body, source.url);
  if (status === 404 || status === 410) return rejection('gone', `HTTP ${status}`);
  if (status === 401 || status === 403) return readDenial(head, secrets !== undefined);
  if (status === 407) return rejection('failed', 'HTTP 407: the proxy needs a login');
  if (location === undefined) return rejection('failed', `HTTP ${status}`);
  if (!target) return rejection('failed', 'bad redirect: its target is not a web address');
  if (secrets?.some((secret) => location.includes(secret) || location.includes(encodeURIComponent(secret)))) {
    return rejection('failed', 'bad redirect: its target holds the login');
  }
  return {
    kind: 'redirect',
    url: toListedUrl(cleanUrl(target), source.mirror),
    exactUrl: toListedUrl(target.origin + target.pathname + target.search, source.mirror),
    isPermanent: status === 301 || status === 308 || status === 200,
  };
}

function readDenial(head: ResponseHead, hadLogin: boolean): Rejection {
  const cause = head.status === 401 ? describeMissingLogin(hadLogin) : 'the site refuses this crawler, or its login';
  const isChallenge = head.status === 401 && headerValue(head, 'www-authenticate') !== undefined;
  return { ...rejection('failed', `HTTP ${head.status}: ${cause}`), denial: isChallenge ? 'login' : 'refusal' };
}

function readBody(head: ResponseHead, { bytes, limit, isOverLimit }: BodySize, url: string): Rejection | undefined {
  if (limit === 0) return unwanted(declaredBy(head, url));
  if (isOverLimit) return rejection('refused', describeOversize(declaredBy(head, url), limit));
  // 202 and 204 are what bot checks and overloaded servers send in place of the page.
  if (head.status !== 200 && head.status !== 203) return rejection('failed', `HTTP ${head.status}`);
  return bytes === 0 ? rejection('failed', 'empty answer') : undefined;
}
