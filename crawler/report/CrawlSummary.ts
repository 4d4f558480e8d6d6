import { urlKey, type UrlStatus } from '../../common/index.js';
import type { StoppedFamily } from '../frontier/families/FamilyGate.js';
import type { Seed } from '../state/CrawlPlan.js';
import type { HeldBack } from '../pipeline/review/RemovalReview.js';
import type { Skipped } from './CrawlMeter.js';
import type { TaggedSite } from './RobotsTagToll.js';
import type { UrlTable } from '../state/UrlTable.js';
import type { FailedLogin } from '../pipeline/review/LoginCheck.js';

export interface SeedFailure {
  url: string;
  reason: string;
}

export interface CrawlSummary {
  /** How many the store now holds. */
  pages: number;
  /** The change in `pages` during this run. */
  added: number;
  /** Pages that this run stored, or found to be unchanged. */
  visited: number;
  queued: number;
  requests: number;
  bytes: number;
  seconds: number;
  end: 'finished' | 'page-limit' | 'host-budget' | 'stopped';
  skipped: Skipped[];
  failedSeeds: SeedFailure[];
  /** Every seed that this run tried failed, and no earlier one carried it on. */
  seedsFailed: boolean;
  /** It was a refresh, and no page could be fetched. */
  revisitsFailed: boolean;
  heldBack: HeldBack[];
  /** Public pages that have come to ask for a login, and that only token holders find now. */
  turnedPrivate: number;
  failedLogins: FailedLogin[];
  stoppedFamilies: StoppedFamily[];
  taggedSites: TaggedSite[];
}

const SEED_WORKS: readonly UrlStatus[] = ['stored', 'duplicate', 'redirect', 'sitemap', 'noindex', 'queued'];

/** Why a seed gives nothing, if that is so. */
export function seedFailure(seed: Pick<Seed, 'url'>, urls: UrlTable): SeedFailure | undefined {
  const own = urls.get(urlKey(seed.url));
  const state = own?.status === 'redirect' || own?.status === 'duplicate' ? urls.resolve(urlKey(seed.url))?.state : own;
  if (!state || state.queued || SEED_WORKS.includes(state.status)) return undefined;
  const detail = state.detail ?? state.status;
  return {
    url: seed.url,
    reason: state.url === own?.url ? detail : `it redirects to ${state.url}, and there: ${detail}`,
  };
}
