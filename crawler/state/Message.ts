import type { UrlState } from './UrlState.js';
import type { Sighting } from '../frontier/Admission.js';
import type { Trip } from '../pipeline/request/FetchResult.js';

/** What one crawler asks of the one that holds a host. Doing it twice does no harm. */
export type Message =
  | { kind: 'link' | 'sitemap'; url: string; sighting: Sighting }
  /** A visit was redirected through the host, or to it. */
  | { kind: 'trip'; entry: UrlState; trip: Trip }
  /** The host has asked not to be disturbed before this time. */
  | { kind: 'pause'; notBefore: number }
  /** A page on another host has this page's content. */
  | { kind: 'rival'; key: string };
