import type { UrlState } from '../store/UrlState.js';
import type { Sighting } from '../visit/Admission.js';
import type { Trip } from '../visit/Trip.js';

/** What one crawler asks of the one that holds a host. Doing it twice does no harm. */
export type Errand =
  | { kind: 'link' | 'sitemap'; url: string; sighting: Sighting }
  /** A visit was redirected through the host, or to it. */
  | { kind: 'trip'; entry: UrlState; trip: Trip }
  /** A page on another host has this page's content. */
  | { kind: 'rival'; key: string };
