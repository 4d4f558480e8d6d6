import {
  type BrokenLink,
  BusyError,
  cleanUrl,
  DowserError,
  type Edits,
  errorMessage,
  InputError,
  type ListedUrl,
  type Operations,
  type Overview,
  pause,
  searchSettings,
  type UrlFilter,
  type UrlStatus,
} from '../../common/index.js';
import { failureAlerts, roundAlerts, settingsAlerts } from './alerts.js';
import type { Application } from './Application.js';
import { crawler } from './layers.js';
import type { Order } from './notes/CrawlOrders.js';
import { RoundLog } from './RoundLog.js';
import type { Setup } from './Setup.js';

const PURGE_PATIENCE_MS = 10_000;
const NOT_FETCHED: readonly string[] = ['out-of-scope', 'too-deep', 'trap', 'removed'] satisfies UrlStatus[];

/** Carries out what the operator asks through the server. */
export class Operator implements Operations {
  constructor(private readonly application: Application) {}

  async overview(): Promise<Overview> {
    const { setup, data, crawls, liveSettings, orders } = this.application;
    const { describeRemoval } = await crawler();
    const log = new RoundLog(setup.current());
    // The status tells of a service that is down, and this page is needed most then.
    const ifReadable = <Value>(asked: Promise<Value>): Promise<Value | undefined> =>
      asked.catch((error: Error) => (error instanceof DowserError ? undefined : Promise.reject(error)));
    const [round, book, published, announcedAt] = await Promise.all([
      ifReadable(log.read()),
      ifReadable(orders.read()),
      ifReadable(setup.readCrawl()),
      setup.cluster && ifReadable(log.nextRoundAt()),
    ]);
    liveSettings.refresh();
    const { seeds = [], removals = [] } = published?.plan ?? {};
    const alerts = [
      ...(await failureAlerts(
        published?.status.running ? undefined : crawls.lastRound?.error,
        setup.cluster ? undefined : data,
      )),
      ...(round ? roundAlerts(round) : []),
      ...settingsAlerts(liveSettings),
    ];
    return {
      alerts: this.canCrawl ? alerts : alerts.map((alert) => ({ ...alert, actions: [] })),
      canCrawl: this.canCrawl,
      isPaused: this.canCrawl && book?.isPaused === true,
      waitingOrders: book?.waiting.length ?? 0,
      lastRound: round?.report ?? null,
      nextRoundAt: crawls.nextRoundAt ?? announcedAt ?? null,
      sites: seeds.filter(({ joined }) => !joined).map(({ url }) => url),
      removed: removals.filter(({ copyOf }) => !copyOf).map(describeRemoval),
    };
  }

  async urls(filter: UrlFilter): Promise<ListedUrl[]> {
    return (await crawler()).listUrls((await this.application.setup.current().backend()).pages, filter);
  }

  async brokenLinks(): Promise<BrokenLink[]> {
    return (await crawler()).findBrokenLinks((await this.application.setup.current().backend()).pages);
  }

  async addSite(typed: string): Promise<void> {
    this.requireCrawler();
    const { readAddress, parseSeeds } = await crawler();
    const { url, schemeGuessed } = readAddress(typed, 'The site');
    if (url.username || url.password)
      throw new InputError('Leave the login out of the address, and give it under "sites" in the settings file.');
    if (/\s/.test(typed.trim())) throw new InputError('Give one address at a time, and write a space as %20.');
    const { status, story } = await this.application.setup.reports.why(url.href);
    if (status === 'removed') throw new InputError(story.join(' '));
    // Without a scheme, the crawler also tries http. The slash keeps the name from being taken for a folder's.
    const clean = cleanUrl(url);
    const text = schemeGuessed && url.hostname.includes('.') ? clean.slice('https://'.length) : clean;
    // What a crawler would refuse is refused here, where the operator hears of it.
    parseSeeds([{ text, source: 'The site', relativeTo: '.' }]);
    await this.order({ kind: 'site', url: text });
  }

  async setPaused(isPaused: boolean): Promise<void> {
    this.requireCrawler();
    await this.application.orders.setPaused(isPaused);
  }

  async refresh(typed?: string): Promise<void> {
    this.requireCrawler();
    if (typed === undefined) return this.order({ kind: 'refresh' });
    const { url, status, story } = await this.application.setup.reports.why(typed);
    if (NOT_FETCHED.includes(status)) throw new InputError(story.join(' '));
    await this.order({ kind: 'revisit', url });
  }

  carryOn(): Promise<void> {
    return this.order({ kind: 'continue' });
  }

  /** Only what the operator has been shown may go. A refresh that is under way could add to it. */
  async confirmRemovals(): Promise<void> {
    this.requireCrawler();
    const { setup, orders } = this.application;
    const [round, book, published] = await Promise.all([new RoundLog(setup).read(), orders.read(), setup.readCrawl()]);
    if (!round?.heldBack.length) throw new BusyError('No refresh has held anything back.');
    if (published?.status.running || round.report.isStopped || book.isPaused || book.waiting.length > 0)
      throw new BusyError('The crawl has not ended, and may hold back more. Accept the change when it has.');
    await this.order({ kind: 'confirm' });
  }

  async remove(target: string): Promise<{ removed: number; isPurged: boolean }> {
    const { application } = this;
    const setup = application.setup.current();
    const { removed } = await this.changeRemovals(setup, target, false);
    const purging = setup.purgeIndex(() => application.openIndexer(setup));
    const ended = new AbortController();
    const isPurged = await Promise.race([
      purging.then(() => true),
      pause(PURGE_PATIENCE_MS, ended.signal).then(() => false),
    ]).finally(() => ended.abort());
    if (!isPurged) purging.catch((error) => application.notify(errorMessage(error)));
    return { removed, isPurged };
  }

  async restore(target: string): Promise<void> {
    const { changed } = await this.changeRemovals(this.application.setup.current(), target, true);
    if (changed.length === 0)
      throw new InputError('Nothing was removed under that name. Look the URL up to see which removal covers it.');
    if (this.canCrawl) await this.carryOn();
  }

  async edits(): ReturnType<Operations['edits']> {
    const { pins, synonyms } = this.application.liveSettings.refresh().read(searchSettings);
    const pinned = Object.entries(pins).flatMap(([query, urls]) => urls.map((url) => ({ query, url })));
    return { own: await this.application.edits.read(), inFile: { pins: pinned, synonyms } };
  }

  async edit<List extends keyof Edits>(list: List, entry: Edits[List][number], isRemoval: boolean): Promise<void> {
    await this.application.edits.change(list, entry, isRemoval);
    await this.application.reloadSearchers();
  }

  /** In a cluster, any crawler takes the orders. */
  private get canCrawl(): boolean {
    return this.application.setup.cluster !== undefined || this.application.crawls.takesOrders;
  }

  private requireCrawler(): void {
    if (!this.canCrawl)
      throw new BusyError(
        'This server only searches, so it cannot crawl. Run start in place of serve, or use the crawl command.',
      );
  }

  private async order(order: Order): Promise<void> {
    this.requireCrawler();
    await this.application.orders.post(order);
  }

  private async changeRemovals(
    setup: Setup,
    target: string,
    undo: boolean,
  ): Promise<{ removed: number; changed: unknown[] }> {
    const { parseRemoval, removePages } = await crawler();
    const removals = [parseRemoval(target, false)];
    if (!(await setup.hasCrawl())) throw new InputError('Nothing has been crawled yet.');
    const loss = setup.loss();
    if (loss?.hidesPages) throw new BusyError(loss.message);
    return setup.change((backend) => removePages(backend, { removals, undo }));
  }
}
