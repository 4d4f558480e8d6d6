import type { Pacer } from '../support/Pacer.js';
import type { CopyFindings } from './copies/duplicateGroups.js';
import type { LinkFindings } from './links/LinkPass.js';
import type { PageSet } from './PageSet.js';

/** What a signal is computed from. Each finding is worked out once, when it is first asked for. */
export interface Site {
  readonly pages: PageSet;
  /** Long loops pause on it, which lets a server in the same process answer, and stops a run that is aborted. */
  readonly pacer: Pacer;
  links(): Promise<LinkFindings>;
  copies(): Promise<CopyFindings>;
  /** For each page, a number from 1 up that it shares with its copies, versions and translations, or 0. */
  duplicateGroups(): Promise<Uint32Array>;
  valuesOf(signal: SiteSignal): Promise<Float64Array>;
}

/** A number for each page that depends on other pages. Both indexes store it, and search reads it by its name. */
export interface SiteSignal {
  /** Letters only. */
  name: string;
  /** Raise it when `compute` changes, and the next run of the indexer computes the signal again. */
  version: number;
  /** The value of a page that it has not seen yet. It takes no room, so it should be what most pages have. */
  fallback: number;
  /**
   * A value for each page; NaN stands for the fallback. It must not depend on how the pages are numbered, and a
   * private page must not change the value of a public one. In a cluster, a page whose value changes is indexed again.
   */
  compute(site: Site): ArrayLike<number> | Promise<ArrayLike<number>>;
}
