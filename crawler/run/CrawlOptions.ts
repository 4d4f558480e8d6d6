import type { CrawlProgress, CrawlSettings } from '../../common/index.js';
import type { Resolver } from '../fetch/AddressGuard.js';
import type { CrawlBackend } from '../state/StateStore.js';
import type { Parsers } from '../pipeline/parse/ParserPool.js';
import type { CrawlPlan } from '../state/CrawlPlan.js';
import type { SeedList } from '../frontier/plan/seeds.js';

export interface CrawlListener {
  onPlan?(plan: CrawlPlan): void;
  onNotice?(notice: string): void;
  onProgress?(progress: CrawlProgress): void;
}

export interface CrawlOptions {
  backend: CrawlBackend;
  settings: CrawlSettings;
  /** The seeds named for this run. They are added to those that the crawl remembers. */
  seeds: SeedList;
  /** Clean URLs to fetch before all others. With any list, even an empty one, what has failed is tried again. */
  revisit?: readonly string[];
  /** Whether a flag or variable gave a setting, which then wins over a site's own. */
  overridesSites?: (name: string) => boolean;
  /** Ends the crawl early, with everything so far kept. */
  signal?: AbortSignal;
  listener?: CrawlListener;
  /** Where the proxy variables are read from. By default there is no proxy. */
  variables?: Readonly<Record<string, string | undefined>>;
  resolver?: Resolver;
  parsers?: Parsers;
}
