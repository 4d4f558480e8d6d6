import type { Cluster } from '../../common/index.js';
import { PageIndex } from '../../indexer/index.js';
import type { IndexLease, IndexSource, SearchIndex } from '../retrieval/SearchIndex.js';
import { OpenSearchSession, GRACE_MS } from './OpenSearchSession.js';
import { OpenSearchRetrieval } from './OpenSearchRetrieval.js';
import { Statistics } from './Statistics.js';
import { wordsNear, wordsStartingWith } from './vocabulary.js';

/** The statistics are kept this many times as long as reading them took. */
const STATISTICS_SPACING = 20;
const LEAST_STATISTICS_MS = 1000;

/** The search seam over a cluster's index. While OpenSearch is down, every method throws ServiceError. */
export class OpenSearchSource implements IndexSource {
  private readonly index: PageIndex;
  private reading?: Promise<Statistics | undefined>;
  private expiresAt = 0;

  /** Without `keepsStatistics`, each request reads them anew. */
  constructor(
    cluster: Cluster,
    private readonly keepsStatistics = true,
  ) {
    this.index = new PageIndex(cluster);
  }

  async acquire(): Promise<IndexLease | undefined> {
    if (performance.now() >= this.expiresAt) this.reading = this.readStatistics();
    const statistics = await this.reading;
    return statistics && { index: this.indexWith(statistics), isManual: false, release: () => {} };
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
        statistics = await Statistics.read(
          new OpenSearchSession(index, { seesPrivate: true, budget: { left: Infinity } }),
        );
      return statistics;
    } finally {
      const now = performance.now();
      this.expiresAt =
        statistics && this.keepsStatistics
          ? now + Math.max(LEAST_STATISTICS_MS, (now - startedAt) * STATISTICS_SPACING)
          : 0;
    }
  }

  private indexWith(statistics: Statistics): SearchIndex {
    const { index } = this;
    return {
      size: (seesPrivate) => Promise.resolve(seesPrivate ? statistics.all : statistics.open),
      search: (request) => new OpenSearchRetrieval(new OpenSearchSession(index, request), statistics, request).run(),
      wordsStartingWith: (prefix, limit, access) =>
        wordsStartingWith(new OpenSearchSession(index, access), statistics, prefix, limit),
      wordsNear: (form, edits, limit, access) =>
        wordsNear(new OpenSearchSession(index, access), statistics, form, edits, limit),
    };
  }
}
