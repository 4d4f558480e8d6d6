import {
  type Cluster,
  type OperatorReports,
  QUEUES,
  ServiceError,
  type Status,
  type UrlStory,
} from '../../common/index.js';
import { RedisBackend, UrlNarrator } from '../../crawler/index.js';
import { readClusterIndexStatus, readClusterPageFacts } from '../../indexer/index.js';
import { indexTeller } from './describeIndexed.js';

/** Joins what the services of a cluster know. A status is needed most when one is down, so it tells what it can. */
export class ClusterReports implements OperatorReports {
  private readonly backend: RedisBackend;

  constructor(private readonly cluster: Cluster) {
    this.backend = new RedisBackend(cluster);
  }

  async status(): Promise<Status> {
    const { cluster, backend } = this;
    // By service, which the message begins with.
    const problems = new Map<string, string>();
    const ifUp = <Value>(asked: Promise<Value>): Promise<Value | undefined> =>
      asked.catch((error: Error) => {
        if (!(error instanceof ServiceError)) throw error;
        return void problems.set(error.message.split(' ', 1)[0], error.message);
      });
    const [published, hosts, workers, storeBytes, lags, index] = await Promise.all([
      ifUp(backend.readStatus()),
      ifUp(backend.countHosts()),
      ifUp(cluster.workers.list()),
      ifUp(backend.pages.bytes()),
      ifUp(Promise.all(QUEUES.map(async (name) => [name, await cluster.rabbit.lag(name)] as const))),
      ifUp(readClusterIndexStatus(cluster)),
    ]);
    const queues = Object.fromEntries(lags ?? []);
    return {
      isManual: false,
      storeBytes: storeBytes ?? 0,
      crawl: published?.status ?? null,
      index: index ? { ...index, lag: (queues.index ?? 0) + (queues.reindex ?? 0) } : null,
      cluster: { workers: workers ?? [], queues, hosts: hosts ?? null, problems: [...problems.values()] },
    };
  }

  why(url: string): Promise<UrlStory> {
    return new UrlNarrator(
      this.backend,
      indexTeller((key) => readClusterPageFacts(this.cluster, key)),
    ).tell(url);
  }
}
