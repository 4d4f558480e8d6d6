import { hostOf } from '../../common/index.js';
import type { Admission } from '../frontier/Admission.js';
import { lastCheckOf } from '../frontier/freshness/observations.js';
import { type Candidate, pickRevisits, type Picks } from '../frontier/freshness/pickRevisits.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { PickReason } from '../state/Freshness.js';
import { PROPOSAL_PREFIX } from '../state/Proposal.js';
import { isParked, isSitemapKey, type UrlState } from '../state/UrlState.js';
import { STATE_PREFIX } from '../state/UrlTable.js';

const HOUR_MS = 3_600_000;
const DAY_MS = 24 * HOUR_MS;
/** How far a site's time zone may lie from UTC. */
const ZONE_MS = 14 * HOUR_MS;
const LIES: Record<NonNullable<Picks['lie']>, string> = {
  restless: 'announces changes to pages that have not changed, or has stopped listing them',
  silent: 'keeps its lastmod for pages that have changed',
};

/** A refresh that reads sitemaps and feeds first, and then visits only what has probably changed. */
export class QuickRound {
  private readonly hostsNoticed = new Set<string>();

  constructor(
    private readonly store: CrawlStore,
    private readonly admission: Admission,
    private readonly notify: (notice: string) => void,
  ) {}

  /** An unfinished round goes on, whether or not one is asked for. A full refresh takes its place. */
  async begin(isWanted: boolean): Promise<void> {
    const { store, admission } = this;
    if (store.pending.refresh) return store.setPending({ quick: undefined });
    if (isWanted && !store.pending.quick) store.setPending({ quick: { round: Date.now(), isQueueing: true } });
    const { quick } = store.pending;
    if (!quick?.isQueueing) return;
    const { seeds } = rulesOf(store);
    await store.forEachUrl((key, state) => {
      if (state.queued || (!state.page && isParked(state.status))) return;
      const isListing = isSitemapKey(key) || state.status === 'sitemap';
      // A folder is quicker to read than to guess about.
      if (isListing || seeds.seedWithKey(key) || seeds.mirroringSeed(state.url)?.folder) admission.requeue(key, state);
    });
    store.setPending({ quick: { round: quick.round } });
  }

  /** For when the queues have run dry. Resolves to whether it queued anything. */
  async goOn(): Promise<boolean> {
    const { store } = this;
    const round = store.pending.quick?.round;
    if (round === undefined) return false;
    let hasQueued = false;
    for (const [host, candidates] of await this.candidatesByHost(round)) {
      const { revisits, lie } = pickRevisits(candidates);
      if (lie && !this.hostsNoticed.has(host)) {
        this.hostsNoticed.add(host);
        this.notify(`The sitemap of ${host} ${LIES[lie]}, so this round goes by how often each page has changed.`);
      }
      await store.leases?.preload(revisits.map(([key]) => STATE_PREFIX + key));
      for (const [key, reason] of revisits) this.queue(key, reason, round);
      hasQueued ||= revisits.length > 0;
      await store.commit();
    }
    return hasQueued;
  }

  private queue(key: string, pickedAs: PickReason, round: number): void {
    const state = this.store.urls.get(key) as UrlState;
    const unlisted = hasLeftSitemap(state, round) ? { lastmod: undefined, isAnnounced: true } : undefined;
    const freshness = { ...state.freshness, ...unlisted, pickedIn: round, pickedAs };
    this.admission.requeue(key, { ...state, freshness });
  }

  private async candidatesByHost(round: number): Promise<Map<string, Candidate[]>> {
    const { store } = this;
    const proposed = new Set<string>();
    await store.forEachUrl((key) => proposed.add(key), PROPOSAL_PREFIX);
    const byHost = new Map<string, Candidate[]>();
    const now = Date.now();
    await store.forEachUrl((key, state) => {
      const { pickedIn, pickedAs, announcementWas, checkedAt = 0, changes = 0, watchedMs = 0 } = state.freshness ?? {};
      const isPicked = pickedIn === round;
      const listedAs = listingOf(state, round);
      // Pages that were held back wait for a full refresh, which alone can tell whether their site is mended.
      const isSpared = state.queued || proposed.has(key) || Math.max(checkedAt, state.page?.fetchedAt ?? 0) > round;
      if (!isPicked && (isSpared || isSitemapKey(key) || !mayHaveNews(state, listedAs === 'announced'))) return;
      const lastCheck = lastCheckOf(state);
      const candidate: Candidate = {
        key,
        depth: state.depth,
        changes,
        watchedMs,
        waitedMs: lastCheck && Math.max(1, now - lastCheck),
        listedAs,
        announcementWas,
        pickedAs: isPicked ? pickedAs : undefined,
        isLost: proposed.has(key) && state.status !== 'stored',
      };
      if (!byHost.get(hostOf(key))?.push(candidate)) byHost.set(hostOf(key), [candidate]);
    });
    return byHost;
  }
}

/** Copies and pages marked noindex may lead to new pages. What has failed is tried again by every run. */
function mayHaveNews({ status }: UrlState, isAnnounced: boolean): boolean {
  return (
    ['stored', 'duplicate', 'noindex'].includes(status) || (isAnnounced && status !== 'failed' && !isParked(status))
  );
}

const hasLeftSitemap = ({ freshness }: UrlState, round: number): boolean =>
  freshness?.lastmod !== undefined && freshness.listedIn !== round;

function listingOf(state: UrlState, round: number): Candidate['listedAs'] {
  const { isAnnounced, lastmod } = state.freshness ?? {};
  if (isAnnounced || hasLeftSitemap(state, round)) return 'announced';
  if (lastmod === undefined) return undefined;
  // A date with no time cannot announce a second change on the same day.
  const sinceMs = (lastCheckOf(state) ?? Infinity) - lastmod;
  return lastmod % DAY_MS === 0 && sinceMs > -ZONE_MS && sinceMs < DAY_MS + ZONE_MS ? undefined : 'unchanged';
}
