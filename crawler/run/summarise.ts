import type { FailedLogin } from '../pipeline/review/LoginCheck.js';
import type { HeldBack } from '../pipeline/review/RemovalReview.js';
import { CrawlMeter } from '../report/CrawlMeter.js';
import { type CrawlSummary, seedFailure } from '../report/CrawlSummary.js';
import type { Seed } from '../state/CrawlPlan.js';
import type { Tallies } from '../state/Tallies.js';
import type { CrawlParts } from './assemble.js';
import { refreshKindOf } from '../../common/index.js';

/** What a run keeps when it loses its state store for a while, and opens it again. */
export class RunRecord {
  readonly pagesBefore: number;
  readonly meter: CrawlMeter;
  /** Set once its seeds are queued, or it has joined crawlers that had the same. */
  triedSeeds?: Seed[];
  readonly heldBack: HeldBack[] = [];
  turnedPrivate = 0;
  failedLogins: FailedLogin[] = [];
  /** The origins for which it has said that it lacks another crawler's login. */
  readonly missingLogins = new Set<string>();

  constructor(
    readonly startedAt: number,
    tallies: Tallies,
  ) {
    this.pagesBefore = tallies.total.pages;
    this.meter = new CrawlMeter(tallies);
  }
}

export function summarise(
  { store, options, limits, families, robotsTagToll }: CrawlParts,
  record: RunRecord,
): CrawlSummary {
  const { startedAt, pagesBefore, meter, heldBack, turnedPrivate, failedLogins, triedSeeds = [] } = record;
  const { pages, queued, requests, bytes, errors } = meter.progress();
  const failedSeeds = triedSeeds.flatMap((seed) => seedFailure(seed, store.urls) ?? []);
  // A seed of an earlier run that still fails is reported, but does not fail a run that named others.
  const ownSeeds =
    options.seeds.seeds.length > 0 ? options.seeds.seeds : store.plan.seeds.filter(({ joined }) => !joined);
  const ownUrls = new Set(ownSeeds.map(({ url }) => url));
  const isOwn = ({ url }: { url: string }): boolean => ownUrls.has(url);
  const [tried, failed] = [triedSeeds.filter(isOwn), failedSeeds.filter(isOwn)];
  const wasCarriedOn = (meter.pagesVisited > 0 || pages > pagesBefore) && ownUrls.size > tried.length;
  const seedsFailed = tried.length > 0 && failed.length === tried.length && !wasCarriedOn;
  // Among several crawlers, one may have had just the hosts that fail.
  const anyVisited = meter.pagesVisited > 0 || (store.leases !== undefined && 'stored' in store.tallies.total.statuses);
  const limited = limits.room > 0 ? 'host-budget' : 'page-limit';
  return {
    pages,
    added: pages - pagesBefore,
    visited: meter.pagesVisited,
    queued,
    requests,
    bytes,
    seconds: (performance.now() - startedAt) / 1000,
    end: queued === 0 ? 'finished' : options.signal?.aborted ? 'stopped' : limited,
    skipped: meter.skipped,
    failedSeeds: seedsFailed ? failed : failedSeeds,
    seedsFailed,
    revisitsFailed:
      refreshKindOf(options.settings) !== undefined && !anyVisited && errors > 0 && !options.signal?.aborted,
    heldBack,
    turnedPrivate,
    failedLogins,
    stoppedFamilies: families.stopped,
    taggedSites: robotsTagToll.sites(),
  };
}
