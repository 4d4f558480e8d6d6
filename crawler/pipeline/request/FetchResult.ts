import type { UrlState } from '../../state/UrlState.js';
import type { ParseJob, ParseResult } from '../parse/parseResult.js';

export interface Hop {
  url: string;
  isPermanent: boolean;
}

/** `unchanged`: the server answered 304. `deferred`: a redirect led to a URL that has had its visit, or must wait for it. */
export type Outcome = ParseResult | { kind: 'unchanged' } | { kind: 'deferred' };

export type UnparsedOutcome = Outcome | { kind: 'body'; job: ParseJob };

/** What came of asking for one queued URL, through its redirects. */
export interface FetchResult<End = Outcome> {
  /** The key and state of the URL that was queued. */
  key: string;
  entry: UrlState;
  /** The URLs that redirected, from the entry's own on. */
  hops: Hop[];
  /** Where it ended. */
  url: string;
  outcome: End;
}
