import type { Cluster } from '../../common/index.js';
import { PageIndex } from '../../indexer/index.js';
import type { Access, IndexLease, IndexSource } from '../retrieval/SearchIndex.js';
import { OpenSearchSession, GRACE_MS } from './OpenSearchSession.js';
import { OpenSearchIndex } from './OpenSearchIndex.js';
import { Statistics } from './Statistics.js';

/** The statistics are kept this many times as long as reading them took. */
const STATISTICS_SPACING = 20;
const LEAST_STATISTICS_MS = 1000;

/** Lends out a cluster's index, with recent statistics. While OpenSearch is down, every method throws ServiceError. */
export class OpenSearchSource implements IndexSource {
  private readonly index: PageIndex;
  private reading?: Promise<Statistics | undefined>;
  private expiresAt = 0;

  /** Without `keepsStatistics`, each request reads them anew. */
  constructor(
    private readonly cluster: Cluster,
    private readonly keepsStatistics = true,
  ) {
    this.index = new PageIndex(cluster);
  }

  async acquire(): Promise<IndexLease | undefined> {
    if (performance.now() >= this.expiresAt) this.reading = this.readStatistics();
    const statistics = await this.reading;
    if (!statistics) return undefined;
    return {
      index: new OpenSearchIndex((access) => this.openSession(access), statistics),
      isManual: false,
      release: () => {},
    };
  }

  /** The connections are the cluster's. */
  close(): void {}

  private async readStatistics(): Promise<Statistics | undefined> {
    const { index } = this;
    const startedAt = performance.now();
    let statistics;
    this.expiresAt = Infinity;
    try {
      if (await index.identity({ timeoutMs: GRACE_MS }))
        statistics = await Statistics.read(this.openSession({ seesPrivate: true, budget: { left: Infinity } }));
      return statistics;
    } finally {
      const now = performance.now();
      this.expiresAt =
        statistics && this.keepsStatistics
          ? now + Math.max(LEAST_STATISTICS_MS, (now - startedAt) * STATISTICS_SPACING)
          : 0;
    }
  }

  private openSession(access: Access): OpenSearchSession {
    return new OpenSearchSession(this.index, this.cluster.opensearch.address, access);
  }
}
