import QuickLRU from 'quick-lru';
import { decodeDocument, hostOf, type PageRecord, type ParsedDocument, urlKey } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { type Proposal, PROPOSAL_PREFIX } from '../../state/Proposal.js';
import { linesOf } from './replacement.js';

/** One of them may be the page that is being judged. */
const SAMPLE_PAGES = 4;
const MOST_LINKS_TRIED = 30;
const RECENT_HOSTS = 100;

/** The lines of a few pages of a site as they were before this refresh, by URL key. */
type Sample = Map<string, string[]>;

/** A footer need not look like one. What tells it from content is that the site's other pages have it too. */
export class SiteTemplates {
  private readonly samples = new QuickLRU<string, Sample>({ maxSize: RECENT_HOSTS });
  /** Of each host, a page that has changed and is still itself. */
  private readonly renewed = new QuickLRU<string, ParsedDocument>({ maxSize: RECENT_HOSTS });

  constructor(private readonly store: CrawlStore) {}

  /** The lines of other pages of a page's site. */
  async around(key: string, { links }: ParsedDocument): Promise<Set<string>> {
    const host = hostOf(key);
    const sample = this.sampleOf(host);
    for (const url of [this.store.urls.get(key)?.from, ...links.slice(0, MOST_LINKS_TRIED).map((link) => link.url)]) {
      if (sample.size >= SAMPLE_PAGES) break;
      if (url === undefined || hostOf(url) !== host || sample.has(urlKey(url))) continue;
      const record = await this.recordBeforeRefresh(urlKey(url));
      if (record) this.offer(record.key, record.parsed, true);
    }
    return new Set([...sample].flatMap(([other, lines]) => (other === key ? [] : lines)));
  }

  /** Takes a page that is at hand. One that is new during a refresh may be an error page, and is left out. */
  offer(key: string, parsed: Uint8Array, wasStored = false): void {
    const sample = this.sampleOf(hostOf(key));
    if (
      sample.size < SAMPLE_PAGES &&
      !sample.has(key) &&
      (wasStored || !(this.store.pending.refresh ?? this.store.pending.quick))
    )
      sample.set(key, linesOf(decodeDocument(parsed)));
  }

  /** The lines of a page of the site as it is now, if any has changed. */
  afterChange(key: string): Set<string> {
    const document = this.renewed.get(hostOf(key));
    return new Set(document && linesOf(document));
  }

  offerChanged(key: string, document: ParsedDocument): void {
    if (!this.renewed.has(hostOf(key))) this.renewed.set(hostOf(key), document);
  }

  private sampleOf(host: string): Sample {
    const sample = this.samples.get(host) ?? new Map<string, string[]>();
    this.samples.set(host, sample);
    return sample;
  }

  private async recordBeforeRefresh(key: string): Promise<PageRecord | undefined> {
    const { database, urls, pages } = this.store;
    const proposal = database.get<Proposal>(PROPOSAL_PREFIX + key);
    const page = (proposal?.kind === 'change' && proposal.previous) || urls.get(key)?.page;
    return page && pages.page({ key, sequence: page.sequence });
  }
}
