import { type CrawlSettings, EXTRACTORS, HTML_ONLY, type TypeGroup, typeGroupsOf, urlKey } from '../../common/index.js';
import type { CrawlBackend } from '../state/StateStore.js';
import { declaredBy, sizeLimit, type Wanted } from '../pipeline/parse/wantedTypes.js';
import { type ParseResult, rejection } from '../pipeline/parse/parseResult.js';
import { readResponse } from '../pipeline/parse/readResponse.js';
import { jobFromHeaders } from '../pipeline/parse/parseJob.js';
import { ParserPool } from '../pipeline/parse/ParserPool.js';
import { CrawlMeter, type Skipped } from '../report/CrawlMeter.js';
import { StatusPublisher } from '../report/StatusPublisher.js';
import { CrawlStore } from '../state/CrawlStore.js';
import { Deduplicator } from '../pipeline/record/Deduplicator.js';
import type { UrlState } from '../state/UrlState.js';
import { type Capture, readWarcs, requireWarc } from './readWarc.js';
import { requireWholeCrawl } from '../state/move.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';

const BATCH_CAPTURES = 128;
const BATCH_BYTES = 32 << 20;

export type ImportSettings = Pick<
  CrawlSettings,
  'threads' | 'types' | 'maxPageSize' | 'maxDocumentSize' | 'parseTimeout'
>;

export interface ImportSummary {
  /** How many the store now holds. */
  pages: number;
  added: number;
  skipped: Skipped[];
}

type Finding = ParseResult | { kind: 'redirect'; url: string };

/** Stores the pages and redirects of WARC files. It fetches nothing, and never replaces a page with an older one. */
export async function importWarc(
  backend: CrawlBackend,
  paths: readonly string[],
  settings: ImportSettings,
  onProgress?: (pages: number) => void,
): Promise<ImportSummary> {
  // A mistyped name must not leave an empty store behind.
  for (const path of paths) await requireWarc(path);
  const store = await CrawlStore.open(backend);
  const parsers = new ParserPool({ threads: settings.threads, timeoutMs: settings.parseTimeout * 1000 });
  const meter = new CrawlMeter(store.tallies);
  const pageBytes = Math.floor(settings.maxPageSize * 2 ** 20);
  const documentBytes = Math.floor(settings.maxDocumentSize * 2 ** 20);
  const types = typeGroupsOf([...(store.plan.types ?? []), ...(settings.types ?? [])]);
  const importer = new Importer(store, parsers, meter, { pageBytes, documentBytes, types });
  const pagesBefore = store.tallies.total.pages;
  try {
    requireWholeCrawl(store);
    try {
      for await (const capture of readWarcs(paths, Math.max(pageBytes, documentBytes))) {
        await importer.add(capture);
        onProgress?.(store.tallies.total.pages);
      }
    } finally {
      await importer.flush();
      await new StatusPublisher(store).update(meter.progress());
    }
    if (store.pending.reclaim) await store.reclaimSpace();
    return { pages: store.tallies.total.pages, added: store.tallies.total.pages - pagesBefore, skipped: meter.skipped };
  } finally {
    await Promise.all([parsers.close(), store.close()]);
  }
}

/** A time in the future was noted by a clock that was wrong. */
const isNewer = (storedAt: number, capturedAt: number): boolean => storedAt > capturedAt && storedAt <= Date.now();

/** Parses a batch of captures side by side, and records them in the file's order. */
class Importer {
  private readonly deduplicator: Deduplicator;
  private batch: { capture: Capture; finding: Promise<Finding> | Finding }[] = [];
  private batchBytes = 0;

  constructor(
    private readonly store: CrawlStore,
    private readonly parsers: ParserPool,
    private readonly meter: CrawlMeter,
    private readonly wanted: Wanted,
  ) {
    this.deduplicator = new Deduplicator(store);
    store.urls.onSettled = (state) => meter.settled(state);
  }

  async add(capture: Capture): Promise<void> {
    const exported = capture.type === undefined ? undefined : EXTRACTORS.forPage(capture)?.group;
    const wanted = exported ? { ...this.wanted, types: typeGroupsOf([...this.wanted.types, exported]) } : this.wanted;
    this.remember(wanted.types);
    let finding: Promise<Finding> | Finding | undefined = this.judgeHead(capture, wanted);
    if (!finding) {
      const { url, mirror, fetchedAt, hadLogin } = capture;
      const body = await capture.readBody();
      const limits = { ...wanted, sitemapBytes: 0, sitemapUrls: 0 };
      this.batchBytes += body.length;
      finding = this.parsers.parse({
        ...jobFromHeaders(capture),
        url,
        mirror,
        body,
        fetchedAt,
        secrets: hadLogin ? [] : undefined,
        expects: 'page',
        limits,
      });
    }
    this.batch.push({ capture, finding });
    if (this.batch.length >= BATCH_CAPTURES || this.batchBytes >= BATCH_BYTES) await this.flush();
  }

  async flush(): Promise<void> {
    for (const { capture, finding } of this.batch.splice(0)) this.record(capture, await finding);
    this.batchBytes = 0;
    await this.store.commit();
  }

  /** Or the next refresh would drop the documents. An import turns no type off. */
  private remember(types: readonly TypeGroup[]): void {
    const { plan } = this.store;
    const { types: known = HTML_ONLY } = plan;
    if (types.some((group) => !known.includes(group)))
      this.store.setPlan({ ...plan, types: typeGroupsOf([...known, ...types]) });
  }

  private judgeHead(capture: Capture, wanted: Wanted): Finding | undefined {
    const removed = rulesOf(this.store).removed(capture.url);
    if (removed) return { kind: 'rejection', verdict: removed };
    const limit = sizeLimit(declaredBy(capture, capture.url), wanted);
    const body = { bytes: capture.bodyBytes, limit, isOverLimit: capture.bodyBytes > limit };
    return capture.flaw === undefined
      ? readResponse(capture, body, { url: capture.url })
      : rejection('refused', capture.flaw);
  }

  private record({ url, fetchedAt }: Capture, finding: Finding): void {
    const key = urlKey(url);
    const known = this.store.urls.get(key);
    const state: UrlState = { url, status: 'queued', depth: 0, ...known, imported: true };
    if (finding.kind === 'sitemap') return;
    const redirect = finding.kind === 'redirect' ? finding.url : finding.kind === 'page' ? finding.redirect : undefined;
    const verdict =
      finding.kind === 'rejection' ? finding.verdict : finding.kind === 'page' ? finding.objection : undefined;
    if (redirect !== undefined) {
      if (!known?.page && urlKey(redirect) !== key) this.deduplicator.makeRedirect(key, state, redirect);
    } else if (verdict) {
      // Only counted: were it kept as a failure, the next crawl would fetch from a host that nobody named.
      this.meter.settled({ ...state, ...verdict });
    } else if (finding.kind === 'page' && !isNewer(known?.page?.fetchedAt ?? 0, fetchedAt)) {
      this.deduplicator.put(key, state, finding.version);
    }
  }
}
