import { collectDefaultMetrics, Counter, Gauge, Histogram, Registry } from 'prom-client';
import type { Status } from '../../common/index.js';

const STATUS_GAUGES: Record<string, [help: string, read: (status: Status) => number | undefined]> = {
  dowser_crawl_running: ['1 while a crawl runs.', ({ crawl }) => Number(crawl?.running ?? false)],
  dowser_crawl_queued_urls: ['URLs waiting to be fetched.', ({ crawl }) => crawl?.progress.queued],
  dowser_crawl_failed_urls: ['URLs whose last fetch failed.', ({ crawl }) => crawl?.statuses.failed],
  dowser_store_pages: ['Pages in the store.', ({ crawl }) => crawl?.progress.pages],
  dowser_store_bytes: ['The size of the page store.', ({ storeBytes }) => storeBytes],
  dowser_index_pages: ['Pages in the index.', ({ index }) => index?.pages],
  dowser_index_bytes: ['The size of the index.', ({ index }) => index?.bytes],
  dowser_index_lag_records: ['Records that the index has not read.', ({ index }) => index?.lag],
  dowser_index_updated_timestamp_seconds: ['When the index changed.', ({ index }) => (index?.updatedAt ?? 0) / 1000],
  dowser_store_lag_records: [
    "Messages that a cluster's page store has not read.",
    ({ cluster }) => cluster?.queues.store,
  ],
  dowser_dead_letters: ['Messages that a cluster has set aside.', ({ cluster }) => cluster?.queues.dead],
};

/** A registry with Node's own figures, for a process that Dowser has to itself. */
export function processRegistry(): Registry {
  const register = new Registry();
  collectDefaultMetrics({ register });
  return register;
}

/** Labels are route patterns and status codes: nothing that a visitor or a crawled page wrote. */
export class Metrics {
  private readonly requests: Counter<'route' | 'status'>;
  private readonly durations: Histogram<'route'>;
  private readonly pendingSearches: Gauge;
  private readonly gauges: { gauge: Gauge; read: (status: Status) => number | undefined }[];

  constructor(private readonly registry = new Registry()) {
    const registers = [registry];
    this.requests = new Counter({
      name: 'dowser_http_requests_total',
      help: 'Requests answered.',
      labelNames: ['route', 'status'],
      registers,
    });
    this.durations = new Histogram({
      name: 'dowser_http_request_duration_seconds',
      help: 'The time to answer a request.',
      labelNames: ['route'],
      buckets: [0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
      registers,
    });
    this.pendingSearches = new Gauge({ name: 'dowser_searches_pending', help: 'Under way or waiting.', registers });
    this.gauges = Object.entries(STATUS_GAUGES).map(([name, [help, read]]) => ({
      gauge: new Gauge({ name, help, registers }),
      read,
    }));
  }

  get contentType(): string {
    return this.registry.contentType;
  }

  record(route: string, status: number, tookMs: number): void {
    this.requests.inc({ route, status });
    this.durations.observe({ route }, tookMs / 1000);
  }

  /** With no status, or none from some service, gauges are NaN rather than stale. */
  expose(status: Status | undefined, pendingSearches: number): Promise<string> {
    this.pendingSearches.set(pendingSearches);
    const unknown = !status || status.cluster?.problems.length ? NaN : 0;
    for (const { gauge, read } of this.gauges) gauge.set((status && read(status)) ?? unknown);
    return this.registry.metrics();
  }
}
