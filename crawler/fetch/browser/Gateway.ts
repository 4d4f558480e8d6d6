import type { WebSocket } from 'undici';
import { decodeContent, describeSizeLimit } from '../contentCoding.js';
import { FetchError } from '../FetchError.js';
import { type FetchResponse, headerValues } from '../Fetcher.js';

/** They describe the bytes on the wire, or would have the browser connect to something by itself. */
const WITHHELD_HEADER =
  /^(?::.*|content-(?:encoding|length)|transfer-encoding|connection|keep-alive|alt-svc|link|nel|report-to|reporting-endpoints|www-authenticate)$/;

export interface BrowserRequest {
  url: string;
  fragment?: string;
  method: string;
  /** With names in lower case. */
  headers: Record<string, string>;
  body?: Uint8Array;
  kind: 'document' | 'script' | 'stylesheet' | 'data';
  /** The tab itself wants to go there. */
  isNavigation: boolean;
  /** To be called as it goes out. Until then, the page's time stands still. */
  onSent: () => void;
}

export interface BrowserAnswer {
  status: number;
  headers: { name: string; value: string }[];
  body: Uint8Array;
}

export interface OpenedSocket {
  socket: WebSocket;
  /** If not, the page only listens. */
  maySend: boolean;
}

/** A tab's only way to the network. */
export interface Gateway {
  /** Undefined, like an error, refuses the request. `signal` says that the tab no longer wants it. */
  request(request: BrowserRequest, signal: AbortSignal): Promise<BrowserAnswer | undefined>;
  openSocket?(url: string, protocols: string[]): Promise<OpenedSocket | undefined>;
}

export function answerOf(response: FetchResponse, limit: number): BrowserAnswer {
  if (response.isOverLimit) throw new FetchError(describeSizeLimit(limit), 'final');
  const names = Object.keys(response.headers).filter((name) => !WITHHELD_HEADER.test(name));
  return {
    status: response.status,
    headers: names.flatMap((name) => headerValues(response, name).map((value) => ({ name, value }))),
    body: decodeContent(response.body, headerValues(response, 'content-encoding').join(), limit),
  };
}
