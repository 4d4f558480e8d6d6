import { cleanUrl, type Mirror, parseWebUrl, toListedUrl } from '../../../common/index.js';
import { describeSizeLimit } from '../../fetch/contentCoding.js';
import { headerValue, isSuccess, redirectLocation, type ResponseHead } from '../../fetch/Fetcher.js';
import { parseContentType } from './contentType.js';
import { type Rejection, rejection } from './parseResult.js';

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

const STATUS_HINTS: Record<number, string> = {
  401: ': it needs a login; give one under "sites" in the settings file',
  403: ': the site refuses this crawler, or its login',
  407: ': the proxy needs a login',
};

/** What a response means, whether it was fetched or read from an archive. Undefined if its body is to be parsed. */
export function judgeResponse(
  head: ResponseHead,
  body: BodySize,
  source: { url: string; mirror?: Mirror },
  secrets: readonly string[] = [],
): Redirect | Rejection | undefined {
  const { status } = head;
  const location = redirectLocation(head);
  const target = location === undefined ? undefined : parseWebUrl(location, source.url);
  if (isSuccess(head) && (location === undefined || target?.href === source.url)) return judgeBody(head, body);
  if (status === 404 || status === 410) return rejection('gone', `HTTP ${status}`);
  if (location === undefined) return rejection('failed', `HTTP ${status}${STATUS_HINTS[status] ?? ''}`);
  if (!target) return rejection('failed', 'bad redirect: its target is not a web address');
  if (secrets.some((secret) => location.includes(secret) || location.includes(encodeURIComponent(secret)))) {
    return rejection('failed', 'bad redirect: its target holds the login');
  }
  return {
    kind: 'redirect',
    url: toListedUrl(cleanUrl(target), source.mirror),
    exactUrl: toListedUrl(target.origin + target.pathname + target.search, source.mirror),
    isPermanent: status === 301 || status === 308 || status === 200,
  };
}

function judgeBody(head: ResponseHead, { bytes, limit, isOverLimit }: BodySize): Rejection | undefined {
  if (limit === 0) return rejection('not-html', `it is ${parseContentType(headerValue(head, 'content-type')).essence}`);
  if (isOverLimit) return rejection('refused', describeSizeLimit(limit));
  // 202 and 204 are what bot checks and overloaded servers send in place of the page.
  if (head.status !== 200 && head.status !== 203) return rejection('failed', `HTTP ${head.status}`);
  return bytes === 0 ? rejection('failed', 'empty answer') : undefined;
}
