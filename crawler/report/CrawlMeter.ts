import type { CrawlProgress, TypeGroup, UrlStatus } from '../../common/index.js';
import { awaitedGroup } from '../pipeline/parse/wantedTypes.js';
import { bump } from '../state/counts.js';
import type { Tallies } from '../state/Tallies.js';
import type { UrlState } from '../state/UrlState.js';

const MAX_EXAMPLES = 3;
const LATENCY_WEIGHT = 0.1;
const RATE_WINDOW_MS = 10_000;

/** The URLs of one run that did not become pages, for one reason. */
export interface Skipped {
  status: UrlStatus;
  count: number;
  /** Of those that are not HTML, how many each group of `--types` would store. */
  passedOver?: Partial<Record<TypeGroup, number>>;
  /** Each with a different kind of detail. */
  examples: { url: string; detail: string }[];
}

/** Counts what happens during one run. */
export class CrawlMeter {
  /** Pages that were stored, or found to be unchanged. */
  pagesVisited = 0;
  private readonly skippedByStatus = new Map<UrlStatus, Skipped>();
  private requests = 0;
  private bytes = 0;
  private latencyMs = 0;
  private readonly samples = [{ at: performance.now(), pages: 0 }];

  /** The tallies are replaced when a crawler joins its cluster anew. */
  constructor(public tallies: Tallies) {}

  get skipped(): Skipped[] {
    return [...this.skippedByStatus.values()].sort((a, b) => b.count - a.count);
  }

  answered(bytes: number, waitedMs: number): void {
    this.bytes += bytes;
    this.latencyMs += (waitedMs - this.latencyMs) * Math.max(LATENCY_WEIGHT, 1 / ++this.requests);
  }

  settled(state: UrlState): void {
    const { url, status, detail = '' } = state;
    if (status === 'stored') this.pagesVisited++;
    if (status === 'stored' || status === 'sitemap') return;
    const skipped = this.skippedByStatus.get(status) ?? { status, count: 0, examples: [] };
    this.skippedByStatus.set(status, skipped);
    skipped.count++;
    const group = awaitedGroup(state);
    if (group && group !== 'any') bump((skipped.passedOver ??= {}), group, 1);
    const kind = (text: string): string => text.split(':', 1)[0];
    if (
      skipped.examples.length < MAX_EXAMPLES &&
      !skipped.examples.some((example) => kind(example.detail) === kind(detail))
    ) {
      skipped.examples.push({ url, detail });
    }
  }

  progress(): CrawlProgress {
    const sample = { at: performance.now(), pages: this.pagesVisited };
    this.samples.push(sample);
    while (sample.at - this.samples[1].at > RATE_WINDOW_MS) this.samples.shift();
    const [oldest] = this.samples;
    let hosts = 0;
    for (const { pages, queued } of this.tallies.byHost.values()) hosts += Number(pages + queued > 0);
    return {
      pages: this.tallies.total.pages,
      queued: this.tallies.total.queued,
      hosts,
      requests: this.requests,
      errors: this.skippedByStatus.get('failed')?.count ?? 0,
      bytes: this.bytes,
      pagesPerSecond: (1000 * (sample.pages - oldest.pages)) / Math.max(sample.at - oldest.at, 1),
      latencyMs: this.latencyMs,
      memoryBytes: process.memoryUsage.rss(),
    };
  }
}
