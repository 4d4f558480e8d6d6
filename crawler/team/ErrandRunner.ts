import { hostOf, urlKey } from '../../common/index.js';
import type { Fetching } from '../Fetching.js';
import type { Leases } from '../frontier/Frontier.js';
import type { Scheduler } from '../schedule/Scheduler.js';
import type { CrawlStore } from '../store/CrawlStore.js';
import type { PageShelf } from '../store/PageShelf.js';
import { STATE_PREFIX } from '../store/UrlTable.js';
import type { Admission } from '../visit/Admission.js';
import type { Recorder } from '../visit/Recorder.js';
import type { Trip } from '../visit/Trip.js';
import type { Errand } from './Errand.js';

const ERRANDS_AT_ONCE = 500;

/** Does what other crawlers have asked for a host. */
export class ErrandRunner {
  constructor(
    private readonly store: CrawlStore,
    private readonly leases: Leases,
    private readonly admission: Admission,
    private readonly recorder: Recorder,
    private readonly shelf: PageShelf,
    private readonly scheduler: Pick<Scheduler, 'hasRoomFor'>,
    private readonly fetching: Pick<Fetching, 'recallPace'>,
  ) {}

  /** Resolves to whether that was all of them. The caller commits before it asks for the same host again. */
  async run(host: string): Promise<boolean> {
    const errands = await this.leases.errandsOf(host, ERRANDS_AT_ONCE);
    await this.leases.preload(
      errands.flatMap((errand) => (errand.kind === 'link' ? STATE_PREFIX + urlKey(errand.url) : [])),
    );
    for (const errand of errands) this.carryOut(host, errand);
    this.store.holdings.markDone(host, errands.length);
    return errands.length < ERRANDS_AT_ONCE;
  }

  private carryOut(host: string, errand: Errand): void {
    switch (errand.kind) {
      case 'link':
        return this.admission.admit(errand.url, errand.sighting);
      case 'sitemap':
        return this.admission.admitSitemap(errand.url, errand.sighting);
      case 'trip':
        return this.recorder.recordPart(
          errand.entry,
          this.withinLimits(host, errand.trip),
          (url) => hostOf(url) === host,
        );
      case 'pause':
        return this.fetching.recallPace(host, errand.notBefore);
      case 'rival':
        return this.shelf.meetRival(errand.key);
    }
  }

  /** A new page for which there is no room is queued, as if the redirect had only been seen. */
  private withinLimits(host: string, trip: Trip): Trip {
    const { url, ending } = trip;
    const addsPage =
      ending.kind === 'page' &&
      ending.redirect === undefined &&
      hostOf(url) === host &&
      !this.store.urls.get(urlKey(url))?.page;
    return addsPage && !this.scheduler.hasRoomFor(host) ? { ...trip, ending: { kind: 'elsewhere' } } : trip;
  }
}
