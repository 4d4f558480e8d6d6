import { MAX_REDIRECT_SECONDS, parseRefresh } from '../../common/index.js';

export type Headers = Record<string, string | string[] | undefined>;

export const MAX_HEADER_BYTES = 64 << 10;

export interface ResponseHead {
  status: number;
  /** With names in lower case. */
  headers: Headers;
}

export interface FetchRequest {
  url: string;
  headers: Record<string, string>;
  /** GET, unless it is given. */
  method?: string;
  body?: Uint8Array;
  mayBePrivate: boolean;
  /** Withdraws the request, which then ends with CrawlStopped. */
  signal?: AbortSignal;
  /** How many bytes of the body to read, given the head; 0 for none. */
  bodyLimit: (head: ResponseHead) => number;
  /** Keep the start of a body that is past its limit. */
  keepsPrefix?: boolean;
  /** Called as the request goes out. */
  onSent: () => void;
}

/** A request as it is sent, to a site or to a proxy. */
export interface HttpRequest {
  origin: string;
  path: string;
  method?: string;
  body?: Uint8Array;
  headers: Record<string, string>;
}

export interface FetchResponse extends ResponseHead {
  /** Still in its Content-Encoding. */
  body: Buffer;
  isOverLimit: boolean;
  /** From the request to the head of the answer. */
  waitedMs: number;
}

/** Gets one URL, following no redirect. It throws FetchError when no whole answer came. */
export interface Fetcher {
  fetch(request: FetchRequest): Promise<FetchResponse>;
}

/** From names and values in turn. */
export function headersFrom(raw: readonly string[]): Headers {
  const headers = Object.create(null) as Record<string, string[]>;
  for (let at = 0; at < raw.length; at += 2) (headers[raw[at].trim().toLowerCase()] ??= []).push(raw[at + 1]);
  return headers;
}

/** The last value of a header that should come only once. */
export function headerValue({ headers }: ResponseHead, name: string): string | undefined {
  const value = headers[name];
  return Array.isArray(value) ? value.at(-1) : value;
}

export function headerValues({ headers }: ResponseHead, name: string): string[] {
  const value = headers[name];
  return typeof value === 'string' ? [value] : (value ?? []);
}

export const isSuccess = ({ status }: ResponseHead): boolean => status >= 200 && status < 300;

/** Where a redirect or a Refresh header leads, as written. */
export function redirectLocation(head: ResponseHead): string | undefined {
  const refresh =
    head.status === 200 && head.headers.refresh ? parseRefresh(headerValue(head, 'refresh') ?? '') : undefined;
  const refreshed = refresh && refresh.seconds <= MAX_REDIRECT_SECONDS ? refresh.href : undefined;
  const location = [301, 302, 303, 307, 308].includes(head.status) ? headerValue(head, 'location') : refreshed;
  // Header values arrive as one character for each byte.
  return location?.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16).toUpperCase()}`);
}
