import { hostOf, urlKey } from '../../common/index.js';
import type { Network } from '../run/Network.js';
import type { Leases } from '../state/StateStore.js';
import type { Scheduler } from '../frontier/schedule/Scheduler.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { Deduplicator } from '../pipeline/record/Deduplicator.js';
import { STATE_PREFIX } from '../state/UrlTable.js';
import type { Admission } from '../frontier/Admission.js';
import type { Recorder } from '../pipeline/record/Recorder.js';
import type { Trip } from '../pipeline/request/FetchResult.js';
import type { Message } from '../state/Message.js';

const MESSAGES_AT_ONCE = 500;

/** Does what other crawlers have asked for a host. */
export class MessageHandler {
  constructor(
    private readonly store: CrawlStore,
    private readonly leases: Leases,
    private readonly admission: Admission,
    private readonly recorder: Recorder,
    private readonly deduplicator: Deduplicator,
    private readonly scheduler: Pick<Scheduler, 'hasRoomFor'>,
    private readonly fetching: Pick<Network, 'recallThrottle'>,
  ) {}

  /** Resolves to whether that was all of them. The caller commits before it asks for the same host again. */
  async run(host: string): Promise<boolean> {
    const messages = await this.leases.messagesOf(host, MESSAGES_AT_ONCE);
    await this.leases.preload(
      messages.flatMap((message) => (message.kind === 'link' ? STATE_PREFIX + urlKey(message.url) : [])),
    );
    for (const message of messages) this.carryOut(host, message);
    this.store.hostLeases.markDone(host, messages.length);
    return messages.length < MESSAGES_AT_ONCE;
  }

  private carryOut(host: string, message: Message): void {
    switch (message.kind) {
      case 'link':
        return this.admission.admit(message.url, message.sighting);
      case 'sitemap':
        return this.admission.admitSitemap(message.url, message.sighting);
      case 'trip':
        return this.recorder.recordPart(
          message.entry,
          this.withinLimits(host, message.trip),
          (url) => hostOf(url) === host,
        );
      case 'pause':
        return this.fetching.recallThrottle(host, message.notBefore);
      case 'rival':
        return this.deduplicator.meetRival(message.key);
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
