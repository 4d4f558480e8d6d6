import { hostOf, type Mirror, originOf, toSourceUrl, withoutRoute } from '../../common/index.js';
import type { Sites } from '../frontier/plan/Sites.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { Download, Downloader } from './Downloader.js';
import type { FetchResponse } from './Fetcher.js';
import { FolderFetcher } from './FolderFetcher.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';

export type Wanted = Omit<Download, 'url' | 'gateHost' | 'mayBePrivate'> & { mayBePrivate?: boolean };

/** Where the page that is listed under some URL really comes from. */
export interface Source {
  url: string;
  mirror?: Mirror;
  isFolder: boolean;
  /** Gets a URL from the same server or folder. */
  get(url: string, wanted: Wanted): Promise<FetchResponse>;
}

/** Sends each request to the site itself, to its staging server or to its local folder. */
export class Sources {
  constructor(
    private readonly store: CrawlStore,
    private readonly sites: Sites,
    private readonly downloader: Downloader,
    private readonly allowPrivate: boolean,
  ) {}

  of(listedUrl: string): Source {
    const seed = rulesOf(this.store).seeds.mirroringSeed(listedUrl);
    if (seed?.folder !== undefined) {
      const folder = new FolderFetcher(seed.folder, seed.url);
      const get: Source['get'] = (url, wanted) =>
        folder.fetch({ ...wanted, url: withoutRoute(url), headers: {}, mayBePrivate: false, onSent: () => {} });
      return { url: listedUrl, isFolder: true, get };
    }
    const sourceUrl = toSourceUrl(listedUrl, seed?.mirror);
    const get: Source['get'] = (url, wanted) => {
      const host = hostOf(url);
      const gateHost = host === hostOf(sourceUrl) ? hostOf(listedUrl) : host;
      const mayBePrivate = wanted.mayBePrivate === true || this.mayBePrivate(host);
      return this.downloader.download(Object.assign({}, wanted, { url, gateHost, mayBePrivate }));
    };
    return { url: sourceUrl, mirror: seed?.mirror, isFolder: false, get };
  }

  /** Whether the page listed under a URL is fetched with a login. */
  hasLogin(listedUrl: string): boolean {
    if (this.sites.loginOrigins.length === 0) return false;
    const { url, isFolder } = this.of(listedUrl);
    return !isFolder && this.sites.login(originOf(url)) !== undefined;
  }

  mayBePrivate(host: string): boolean {
    return this.allowPrivate || rulesOf(this.store).seeds.isNamed(host) || this.sites.isListed(host);
  }
}
