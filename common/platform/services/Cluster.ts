import { readAuthorities } from '../settings/authorities.js';
import type { ClusterSettings, ServiceName } from '../settings/clusterSettings.js';
import { setUpSchema } from './tables.js';
import { OpenSearchClient } from './OpenSearchClient.js';
import { RabbitClient } from './RabbitClient.js';
import { RedisClient } from './RedisClient.js';
import { ServiceAddress } from './ServiceAddress.js';
import { SqlClient } from './SqlClient.js';
import { WorkerBoard } from './WorkerBoard.js';

/** The services of one cluster. Each is connected to, and its client loaded, only when it is first used. */
export class Cluster {
  readonly redis: RedisClient;
  readonly rabbit: RabbitClient;
  readonly sql: SqlClient;
  readonly opensearch: OpenSearchClient;
  readonly workers: WorkerBoard;

  constructor(readonly settings: ClusterSettings) {
    const { clusterName, serviceCa, leaseTime } = settings;
    const authorities = readAuthorities(serviceCa, '--service-ca');
    const address = (name: ServiceName): ServiceAddress => new ServiceAddress(name, settings[name], authorities);
    this.redis = new RedisClient(address('redis'), clusterName);
    this.rabbit = new RabbitClient(address('rabbitmq'), clusterName);
    const database = address('mysql');
    this.sql = new SqlClient(database, (session) => setUpSchema(session, database.label, clusterName));
    this.opensearch = new OpenSearchClient(address('opensearch'));
    this.workers = new WorkerBoard(this.redis, Math.round(leaseTime * 1000));
  }

  async close(): Promise<void> {
    await Promise.all([this.redis, this.rabbit, this.sql, this.opensearch].map((link) => link.close()));
  }
}
