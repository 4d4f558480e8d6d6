import QuickLRU from 'quick-lru';
import { decodeDocument, hostOf, type PageRecord } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { Replacement } from '../../state/Proposal.js';
import { isPrivate, type PageFacts, type StoredPage } from '../../state/UrlState.js';
import type { Finding } from './Finding.js';
import { findReplacement, linesOf } from './replacement.js';
import { SiteTemplates } from './SiteTemplates.js';
import { isProse } from '../parse/signIn.js';
import { isSignInAddress } from '../../frontier/urls/signInAddresses.js';
import type { FetchResult } from '../request/FetchResult.js';

/** This many different pages that come to show the same have met a login or error page. */
export const SOFT_ERROR_PAGES = 3;
const RECENT_HASHES = 1000;

/** Compares what a URL shows now with the page that is stored for it. Only a page that has changed is read. */
export class ContentComparer {
  private readonly templates: SiteTemplates;
  /** For each host and soft-error hash, the contents that it has replaced. */
  private readonly replaced = new QuickLRU<string, Set<string>>({ maxSize: RECENT_HASHES });

  constructor(private readonly store: CrawlStore) {
    this.templates = new SiteTemplates(store);
  }

  /** A sign-in page may come with the site's long footer, and then only its own text shows how little it says. */
  async discountTemplate(result: FetchResult): Promise<FetchResult> {
    const { key, entry, hops, url, outcome } = result;
    if (outcome.kind !== 'page') return result;
    const { facts, entry: page } = outcome.version;
    if (!facts.hasPasswordField && !facts.saysSignIn && !(hops.length > 0 && isSignInAddress(url))) {
      if (isPrivate(facts) && !entry.page) this.templates.offer(key, page.parsed);
      return result;
    }
    if (facts.isBrief) return result;
    const document = decodeDocument(page.parsed);
    const template = await this.templates.around(key, document);
    const own = linesOf(document).filter((text, line) => !template.has(text) && !document.blocks.isBoilerplate(line));
    const isBrief = !isProse(own.map(({ length }) => length)) || undefined;
    return { ...result, outcome: { ...outcome, version: { entry: page, facts: { ...facts, isBrief } } } };
  }

  /** The compare stage: adds to a finding what only the stored page can tell. */
  async compare(finding: Finding): Promise<Finding> {
    const { key } = finding;
    const page = this.store.urls.get(key)?.page;
    if (!page) return finding;
    if (finding.kind === 'denied' && !isPrivate(page)) return { ...finding, record: await this.recordOf(key, page) };
    if (finding.kind !== 'page') return finding;
    const { entry, facts } = finding.version;
    if (facts.hash === page.hash) {
      // If its links have changed it gets a new record, which cannot be read back at once.
      this.templates.offer(key, entry.parsed, true);
      return finding;
    }
    const record = await this.recordOf(key, page);
    const replacement = record && (await this.replacementOf(record, page, entry, facts));
    return { ...finding, record, replacement, isSoftError: replacement && this.countReplaced(key, page, replacement) };
  }

  /** Undefined if the page store has lost it. */
  recordOf(key: string, { sequence }: StoredPage): Promise<PageRecord | undefined> {
    return this.store.pages.page({ key, sequence });
  }

  /** Undefined if the own content of the first page is in the second. */
  async replacementOf(
    record: PageRecord,
    facts: PageFacts,
    shown: Pick<PageRecord, 'parsed'>,
    shownFacts: PageFacts,
  ): Promise<Replacement | undefined> {
    const { templates } = this;
    const { key, parsed } = record;
    const old = { document: decodeDocument(parsed), facts };
    const now = { document: decodeDocument(shown.parsed), facts: shownFacts };
    const replacement = findReplacement(
      key,
      old,
      now,
      await templates.around(key, old.document),
      templates.afterChange(key),
    );
    templates.offer(key, parsed, true);
    if (replacement?.keepsOwnWords ?? true) templates.offerChanged(key, now.document);
    return replacement;
  }

  private countReplaced(key: string, page: StoredPage, { softErrorHashes, keepsOwnWords }: Replacement): boolean {
    if (keepsOwnWords) return false;
    const counts = softErrorHashes.map((hash) => {
      const name = `${hostOf(key)} ${hash}`;
      const contents = this.replaced.get(name) ?? new Set();
      if (contents.size < SOFT_ERROR_PAGES) this.replaced.set(name, contents.add(page.hash));
      return contents.size;
    });
    return Math.max(...counts) >= SOFT_ERROR_PAGES;
  }
}
