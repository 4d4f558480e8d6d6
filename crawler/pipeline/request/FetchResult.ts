import type { ParseResult } from '../parse/parseResult.js';

export interface Hop {
  url: string;
  isPermanent: boolean;
}

/** `unchanged`: the server answered 304. `elsewhere`: a redirect led to a URL that has had its visit, or must wait for it. */
export type Ending = ParseResult | { kind: 'unchanged' } | { kind: 'elsewhere' };

/** One visit, from a frontier entry through its redirects. */
export interface Trip {
  /** The URLs that redirected, from the entry's own on. */
  hops: Hop[];
  /** Where it ended. */
  url: string;
  ending: Ending;
}
