import type {
  ClusterSettings,
  CrawlSettings,
  indexSettings,
  semanticSettings,
  SettingsOf,
} from '../../common/index.js';
import type { CrawlListener } from '../../crawler/index.js';
import type { IndexProgress, VectorProgress } from '../../indexer/index.js';
import type { SearchSettings } from '../../ranker/index.js';

/** With `redis`, `rabbitmq`, `mysql` and `opensearch` it works on a cluster, and not on a data folder. */
export interface DowserOptions
  extends
    Omit<SearchSettings, 'siteNames' | 'fieldNames'>,
    Partial<Pick<CrawlSettings, 'sites'>>,
    Partial<ClusterSettings>,
    Partial<SettingsOf<typeof indexSettings & typeof semanticSettings>> {
  /** From a name to a CSS selector, or to where its value stands. */
  fields?: Record<string, string | { selector: string; attribute?: string } | { meta: string }>;
  /** The data folder. Default: `./data`. */
  data?: string;
  /** Keep everything in memory, and write no file. */
  memory?: boolean;
  /** Worker threads for parsing and indexing. Default: one for each core, up to 8. */
  threads?: number;
  /** Hears why a call takes long, as when a service is down or an outdated index is rebuilt. */
  onNotice?: (notice: string) => void;
}

/** Each has the default, and passes the checks, of the flag of the same name. */
export interface CrawlOptions extends Partial<Omit<CrawlSettings, 'seeds' | 'threads' | 'types'>>, CrawlListener {
  /** Such as `'all'` or `['pdf', 'office']`. */
  types?: string | readonly string[];
  /** Ends the crawl early, with everything so far kept. */
  signal?: AbortSignal;
}

export interface IndexOptions {
  rebuild?: boolean;
  signal?: AbortSignal;
  onProgress?: (progress: IndexProgress) => void;
  onVectorProgress?: (progress: VectorProgress) => void;
}
