import { urlKey } from '../../common/index.js';
import type { Admission } from '../frontier/Admission.js';
import type { Scheduler } from '../frontier/schedule/Scheduler.js';
import type { Finding } from '../pipeline/judge/Finding.js';
import type { Deduplicator } from '../pipeline/record/Deduplicator.js';
import type { VisitPipeline } from '../pipeline/VisitPipeline.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { Message } from '../state/Message.js';
import type { Leases } from '../state/StateStore.js';
import { STATE_PREFIX } from '../state/UrlTable.js';

const MESSAGES_AT_ONCE = 500;

export interface MessageHandlerParts {
  store: CrawlStore;
  leases: Leases;
  admission: Admission;
  pipeline: VisitPipeline;
  deduplicator: Deduplicator;
  scheduler: Pick<Scheduler, 'hasRoomFor'>;
  /** Takes on a pause that a host has asked of another crawler. */
  pause: (host: string, notBefore: number) => void;
}

/** Does what other crawlers have asked for a host. */
export class MessageHandler {
  constructor(private readonly parts: MessageHandlerParts) {}

  /** Resolves to whether that was all of them. The caller commits before it asks for the same host again. */
  async run(host: string): Promise<boolean> {
    const { store, leases, pipeline } = this.parts;
    const messages = await leases.messagesOf(host, MESSAGES_AT_ONCE);
    await leases.preload(
      messages.flatMap((message) => (message.kind === 'link' ? STATE_PREFIX + urlKey(message.url) : [])),
    );
    for (const message of messages)
      if (message.kind === 'findings') message.findings = await pipeline.compare(message.findings as Finding[]);
    for (const message of messages) this.carryOut(host, message);
    store.hostLeases.markDone(host, messages.length);
    return messages.length < MESSAGES_AT_ONCE;
  }

  private carryOut(host: string, message: Message): void {
    const { admission, pipeline, deduplicator, pause } = this.parts;
    switch (message.kind) {
      case 'link':
        return admission.admit(message.url, message.sighting);
      case 'sitemap':
        return admission.admitSitemap(message.url, message.sighting);
      case 'findings':
        return pipeline.record((message.findings as Finding[]).map((finding) => this.withinLimits(host, finding)));
      case 'pause':
        return pause(host, message.notBefore);
      case 'rival':
        return deduplicator.meetRival(message.key);
    }
  }

  /** A new page for which there is no room is queued, as if the redirect had only been seen. */
  private withinLimits(host: string, finding: Finding): Finding {
    const { store, scheduler } = this.parts;
    const { url, key, depth, from } = finding;
    const addsPage = finding.kind === 'page' && !store.urls.get(key)?.page;
    return addsPage && !scheduler.hasRoomFor(host) ? { url, key, depth, from, kind: 'deferred' } : finding;
  }
}
