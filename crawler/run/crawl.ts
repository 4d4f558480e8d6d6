import { DamagedDataError, DowserError, InputError, refreshKindOf, retry, urlKey } from '../../common/index.js';
import type { CrawlOptions } from './CrawlOptions.js';
import { CrawlRun } from './CrawlRun.js';
import { findBrowser } from '../fetch/browser/findBrowser.js';
import { ParserPool } from '../pipeline/parse/ParserPool.js';
import { type CrawlPlan, revisePlan } from '../state/CrawlPlan.js';
import { Sites } from '../frontier/plan/Sites.js';
import { type CrawlSummary, seedFailure } from '../report/CrawlSummary.js';
import { CrawlStore } from '../state/CrawlStore.js';
import { STATE_PREFIX } from '../state/UrlTable.js';
import { requireWholeCrawl } from '../state/move.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import { RunRecord } from './summarise.js';
import { assemble } from './assemble.js';

/** Carries a crawl on until nothing is left, a limit is reached or the signal stops it. */
export async function crawl(options: CrawlOptions): Promise<CrawlSummary> {
  const { backend, signal, listener } = options;
  if (options.seeds.seeds.length === 0 && !(await backend.hasCrawl()))
    throw new InputError('There is nothing to crawl. Name a URL to start from.');
  const { threads, parseTimeout } = options.settings;
  // First, so that the threads load while the store opens.
  const parsers = options.parsers ?? new ParserPool({ threads, timeoutMs: parseTimeout * 1000 });
  const startedAt = performance.now();
  let record: RunRecord | undefined;
  try {
    // A service that is down at the start is an error. Later it is waited for, and the run goes on as after a crash.
    let opened: CrawlStore | undefined = await CrawlStore.open(backend, true);
    const runOnce = async (): Promise<CrawlSummary> => {
      if (record?.triedSeeds && !(await backend.hasCrawl()))
        throw new DamagedDataError(
          'The frontier has lost its data during the crawl. Export the stored pages, and import them.',
        );
      const store = opened ?? (await CrawlStore.open(backend, true));
      opened = undefined;
      try {
        requireWholeCrawl(store);
        const joins = record?.triedSeeds !== undefined || !(await settlePlan(store, options));
        if (!record) listener?.onPlan?.(withoutRemovedSeeds(store));
        const { tallies } = store;
        record ??= new RunRecord(startedAt, tallies);
        record.meter.tallies = tallies;
        if (joins) record.triedSeeds ??= [];
        const parts = assemble({ options, store, parsers, sites: sitesOf(store, options), meter: record.meter });
        return await new CrawlRun(parts, record).run();
      } finally {
        await store.close();
      }
    };
    return await retry(runOnce, { signal, notify: (notice) => listener?.onNotice?.(notice) });
  } finally {
    await parsers.close();
  }
}

/** Resolves to false if the crawler just joins others, whom it need not pause, since it asks for nothing new. */
async function settlePlan(store: CrawlStore, options: CrawlOptions): Promise<boolean> {
  const { settings, seeds, signal } = options;
  const revised = (): CrawlPlan => {
    const sites = sitesOf(store, options);
    const plan = revisePlan(store.plan, {
      ...settings,
      seeds: seeds.seeds,
      ownerRules: sites.ownerRules(),
      scopeOfSite: (url) => sites.scope(url),
      renderByHost: sites.renderByHost(store.plan.renderByHost),
    });
    const others = store.leases?.hasPeers ? (store.plan.loginOrigins ?? []) : [];
    const loginOrigins = store.leases ? [...new Set([...others, ...sites.loginOrigins])] : [];
    return loginOrigins.length > 0 ? { ...plan, loginOrigins } : plan;
  };
  const { render = 'never', renderByHost = {} } = revised();
  // Before the mode is remembered, and before any page fails for the lack of a browser.
  if ([render, ...Object.values(renderByHost)].some((mode) => mode !== 'never'))
    findBrowser(settings.browser, process.env);
  const isSame = JSON.stringify(revised()) === JSON.stringify(store.plan);
  const refresh = refreshKindOf(settings);
  const isUnderWay = store.pending.refresh !== undefined || (refresh === 'quick' && store.pending.quick !== undefined);
  const asksNothingNew = isSame && !options.revisit && (!refresh || isUnderWay);
  if (store.leases?.hasPeers && asksNothingNew && !(await hasSeedsToTry(store, options))) return false;
  if (!(await store.beAlone(signal)))
    throw new DowserError('Stopped before the crawl began. Run the same command again.');
  store.setPlan(revised());
  return true;
}

/** A seed that has failed is tried again when it is named, and a folder is listed again. */
async function hasSeedsToTry(store: CrawlStore, { seeds: { seeds } }: CrawlOptions): Promise<boolean> {
  await store.leases?.preload(seeds.map(({ url }) => STATE_PREFIX + urlKey(url)));
  return seeds.some((seed) => seed.folder !== undefined || seedFailure(seed, store.urls) !== undefined);
}

function sitesOf(
  { plan }: CrawlStore,
  { settings, seeds, overridesSites = () => false, variables }: CrawlOptions,
): Sites {
  return new Sites(settings, overridesSites, [...plan.seeds, ...seeds.seeds], seeds.logins, variables);
}

function withoutRemovedSeeds(store: CrawlStore): CrawlPlan {
  const rules = rulesOf(store);
  return { ...rules.plan, seeds: rules.plan.seeds.filter(({ url }) => !rules.removed(url)) };
}
