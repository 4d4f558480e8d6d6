import { readAuthorities } from '../settings/authorities.js';
import type { ClusterSettings, ServiceName } from '../settings/clusterSettings.js';
import { setUpSchema } from '../store/schema.js';
import { OpenSearchLink } from './OpenSearchLink.js';
import { RabbitLink } from './RabbitLink.js';
import { RedisLink } from './RedisLink.js';
import { ServiceAddress } from './ServiceAddress.js';
import { SqlLink } from './SqlLink.js';
import { WorkerBoard } from './WorkerBoard.js';

/** The services of one cluster. Each is connected to, and its client loaded, only when it is first used. */
export class Cluster {
  readonly redis: RedisLink;
  readonly rabbit: RabbitLink;
  readonly sql: SqlLink;
  readonly opensearch: OpenSearchLink;
  readonly workers: WorkerBoard;

  constructor(readonly settings: ClusterSettings) {
    const { clusterName, serviceCa, leaseTime } = settings;
    const authorities = readAuthorities(serviceCa, '--service-ca');
    const address = (name: ServiceName): ServiceAddress => new ServiceAddress(name, settings[name], authorities);
    this.redis = new RedisLink(address('redis'), clusterName);
    this.rabbit = new RabbitLink(address('rabbitmq'), clusterName);
    const database = address('mysql');
    this.sql = new SqlLink(database, (session) => setUpSchema(session, database.label, clusterName));
    this.opensearch = new OpenSearchLink(address('opensearch'));
    this.workers = new WorkerBoard(this.redis, Math.round(leaseTime * 1000));
  }

  async close(): Promise<void> {
    await Promise.all([this.redis, this.rabbit, this.sql, this.opensearch].map((link) => link.close()));
  }
}
