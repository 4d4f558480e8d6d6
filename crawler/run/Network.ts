import { setMaxListeners } from 'node:events';
import { HTML_ONLY, pause, readAuthorities, VERSION } from '../../common/index.js';
import type { CrawlOptions } from './CrawlOptions.js';
import { AddressGuard, systemResolver } from '../fetch/AddressGuard.js';
import { Browser } from '../fetch/browser/Browser.js';
import { findBrowser } from '../fetch/browser/findBrowser.js';
import { BrowserSignIn } from '../fetch/login/BrowserSignIn.js';
import { FormSessions } from '../fetch/login/FormSessions.js';
import { HttpSignIn } from '../fetch/login/HttpSignIn.js';
import type { SignIn } from '../fetch/login/SignIn.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import { hostnameOf } from '../frontier/urls/hosts.js';
import type { RequestParts } from '../pipeline/render/PageRequests.js';
import { ResourceCache } from '../pipeline/render/ResourceCache.js';
import { Credentials } from '../fetch/Credentials.js';
import { awayError, Downloader } from '../fetch/Downloader.js';
import { CrawlStopped } from '../fetch/FetchError.js';
import { HttpFetcher } from '../fetch/HttpFetcher.js';
import { Sources } from '../fetch/Sources.js';
import type { Leases, Turn } from '../state/StateStore.js';
import type { Sites } from '../frontier/plan/Sites.js';
import type { CrawlMeter } from '../report/CrawlMeter.js';
import { RobotsCache } from '../fetch/robots/RobotsCache.js';
import { HostGates } from '../frontier/schedule/HostGates.js';
import type { HostThrottle } from '../frontier/schedule/HostThrottle.js';
import { Throttles } from '../frontier/schedule/Throttles.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { Admission } from '../frontier/Admission.js';
import { PageGetter } from '../pipeline/request/PageGetter.js';
import { SiteDiscovery } from '../pipeline/request/SiteDiscovery.js';

const MIB = 2 ** 20;
/** While a request waits for its turn, it looks this often whether the host has asked another crawler for a pause. */
const RECALL_MS = 1000;

/** Puts together the parts of one run that face the network. */
export class Network {
  readonly guard: AddressGuard;
  readonly gates: HostGates;
  readonly downloader: Downloader;
  readonly sources: Sources;
  readonly getter: PageGetter;
  readonly browser: Browser;
  readonly sessions: FormSessions;
  readonly pageRequestParts: RequestParts;
  private readonly fetcher: HttpFetcher;
  private readonly throttles: Throttles;
  private readonly closing = new AbortController();
  private closed?: Promise<void>;

  constructor(options: CrawlOptions, store: CrawlStore, sites: Sites, admission: Admission, meter: CrawlMeter) {
    const { settings, resolver = systemResolver, variables = {}, listener } = options;
    // Every visit that waits to try again listens to it.
    setMaxListeners(0, this.closing.signal);
    this.guard = new AddressGuard(resolver);
    this.fetcher = new HttpFetcher(this.guard, {
      timeoutMs: settings.timeout * 1000,
      authorities: readAuthorities(settings.ca, '--ca'),
      variables,
    });
    const notify = (notice: string): void => listener?.onNotice?.(notice);
    this.throttles = new Throttles(store, sites, notify);
    const { leases } = store;
    const awaitTurn = leases && ((host: string, throttle: HostThrottle) => this.awaitTurn(leases, host, throttle));
    this.gates = new HostGates(settings.concurrency, (host) => this.throttles.create(host), awaitTurn);
    const credentials = new Credentials(sites);
    const userAgent = `Dowser/${VERSION} (self-hosted search engine${settings.contact ? `; +${settings.contact}` : ''})`;
    this.downloader = new Downloader(this.fetcher, this.gates, credentials, meter, userAgent, this.closing.signal);
    const discovery = new SiteDiscovery(store, this.gates, admission, notify);
    this.sources = new Sources(store, sites, this.downloader, settings.allowPrivate);
    this.getter = new PageGetter(
      this.sources,
      new RobotsCache(this.guard, settings.maxRobotsSize * 1024),
      sites,
      credentials,
      {
        pageBytes: Math.floor(settings.maxPageSize * MIB),
        documentBytes: Math.floor(settings.maxDocumentSize * MIB),
        types: store.plan.types ?? HTML_ONLY,
        sitemapBytes: Math.floor(settings.maxSitemapSize * MIB),
        sitemapUrls: settings.maxSitemapUrls,
      },
      (url, source, rules) => discovery.siteReached(url, source, rules),
    );
    this.browser = new Browser({
      program: () => findBrowser(settings.browser, process.env),
      userAgent,
      limitMs: 1000 * Math.min(settings.timeout, settings.parseTimeout),
    });
    const signInFor = (url: string): SignIn => this.signInWith(rulesOf(store).renderMode(url) !== 'never');
    this.sessions = new FormSessions(sites, this.sources, credentials, signInFor, settings.sites);
    this.pageRequestParts = {
      sources: this.sources,
      getter: this.getter,
      downloader: this.downloader,
      credentials,
      cache: new ResourceCache(),
      rules: () => rulesOf(store),
      requirePublic: (host) => this.guard.resolve(hostnameOf(host), settings.allowPrivate),
    };
  }

  /** Takes on what a host has asked of other crawlers. Only its holder gives `notBefore`, from a message. */
  recallThrottle(host: string, notBefore?: number): void {
    const throttle = this.gates.knownThrottle(host);
    if (!throttle && notBefore === undefined) return;
    const memory = this.throttles.recall(host, notBefore);
    throttle?.recall(memory);
    if (throttle?.awayUntil !== undefined) this.gates.dismiss(host, awayError(throttle.awayUntil));
  }

  /** Ends every request that waits or is under way with CrawlStopped. */
  close(): Promise<void> {
    if (this.closed) return this.closed;
    this.closing.abort();
    this.gates.close(new CrawlStopped());
    this.throttles.close();
    return (this.closed = Promise.all([this.fetcher.close(), this.browser.close()]).then(() => {}));
  }

  private signInWith(usesBrowser: boolean): SignIn {
    const { browser, downloader, sources } = this;
    const mayBePrivate = (host: string): boolean => sources.mayBePrivate(host);
    return (task) =>
      (usesBrowser
        ? new BrowserSignIn(task, browser, downloader, mayBePrivate)
        : new HttpSignIn(task, downloader, mayBePrivate)
      ).run();
  }

  /** A state store that fails has stopped the crawl, and must not pass for a fault of the site. */
  private async awaitTurn(leases: Leases, host: string, throttle: HostThrottle): Promise<Turn | undefined> {
    const { signal } = this.closing;
    const takeTurn = (): Promise<Turn | number> =>
      leases.takeTurn(host, throttle.intervalMs).catch(() => Promise.reject(new CrawlStopped()));
    while (!signal.aborted) {
      this.recallThrottle(host);
      if (throttle.awayUntil !== undefined) throw awayError(throttle.awayUntil);
      const turn = throttle.pauseMs > 0 ? throttle.pauseMs : throttle.intervalMs > 0 ? await takeTurn() : undefined;
      if (typeof turn !== 'number') return turn;
      await pause(Math.min(turn, RECALL_MS), signal);
    }
    throw new CrawlStopped();
  }
}
