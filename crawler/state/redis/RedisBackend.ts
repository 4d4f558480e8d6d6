import {
  allOver,
  type Cluster,
  type ClusterStatus,
  type Identity,
  InputError,
  type PageStore,
  type RetryOptions,
  RabbitTopic,
  readMeta,
  ServiceError,
  SqlPageStore,
  UnknownFormatError,
} from '../../../common/index.js';
import type { PublishedStatus } from '../PublishedStatus.js';
import type { CrawlBackend, StateStore } from '../StateStore.js';
import { BlockingReader } from './BlockingReader.js';
import { FORMAT, Layout } from './layout.js';
import { Membership } from './Membership.js';
import { RedisStateStore } from './RedisStateStore.js';
import { readStatus } from './reports.js';

/** The crawl of a cluster: the frontier in Redis, the topic in RabbitMQ, and the pages in MySQL. */
export class RedisBackend implements CrawlBackend {
  readonly pages: PageStore;
  private readonly layout: Layout;
  /** This process as it was before a service failed. It need not wait out its own leases. */
  private departed?: Membership;
  private warning?: string;

  constructor(
    private readonly cluster: Cluster,
    private readonly retryOptions: RetryOptions = {},
  ) {
    this.pages = new SqlPageStore(cluster.sql);
    this.layout = new Layout(cluster.redis);
  }

  async hasCrawl(): Promise<boolean> {
    await this.checkFormat();
    const [{ redis }, { control }] = [this.cluster, this.layout];
    const marks = await redis.call<(string | null)[]>(['hmget', `${control}values`, 'report', 'move']);
    return marks.some(Boolean) || (await redis.call(['exists', `${control}hosts:url`])) === 1;
  }

  async open(): Promise<StateStore> {
    const { cluster, layout, retryOptions } = this;
    const { redis, rabbit } = cluster;
    const [warning] = await allOver([redis.requireDurability(), rabbit.lag('store'), this.checkFormat()]);
    if (warning && warning !== this.warning) retryOptions.notify?.((this.warning = warning));
    await redis.call(['hset', `${layout.control}values`, 'format', FORMAT]);
    await this.departed?.leave();
    const newTopic = (): RabbitTopic => new RabbitTopic(cluster, retryOptions);
    const [member, backlog] = [new Membership(cluster, layout, newTopic), newTopic()];
    const onClose = (): Promise<void> => this.leave(member);
    try {
      const sequence = await member.join();
      const blocking = await BlockingReader.open(cluster);
      return new RedisStateStore(
        { redis, layout, member, blocking, hasRoom: () => backlog.hasRoom(), notify: retryOptions.notify, onClose },
        sequence,
      );
    } catch (error) {
      await onClose();
      throw error;
    }
  }

  async readStatus(): Promise<PublishedStatus | undefined> {
    await this.checkFormat();
    return readStatus(this.cluster.redis, this.layout);
  }

  /** A worker with another database would take the others' pages out of the queue, and store them there. */
  async requireOwnStore(mayReplace = false): Promise<void> {
    const { redis, sql } = this.cluster;
    const values = `${this.layout.control}values`;
    const [identity] = await allOver([readMeta<Identity>(sql, 'identity'), this.checkFormat()]);
    const { id } = identity as Identity;
    await redis.call([mayReplace ? 'hset' : 'hsetnx', values, 'store', id]);
    if ((await redis.call(['hget', values, 'store'])) === id) return;
    throw new InputError(
      'This cluster keeps its pages in another database. Check --mysql; if that one is lost, run index --rebuild and then crawl --refresh.',
    );
  }

  async countHosts(): Promise<NonNullable<ClusterStatus['hosts']>> {
    const [{ redis }, { control }] = [this.cluster, this.layout];
    return {
      leased: await redis.call(['hlen', `${control}leases`]),
      waiting: await redis.call(['zcard', `${control}due`]),
    };
  }

  private async leave(member: Membership): Promise<void> {
    this.departed = member;
    try {
      await member.leave();
      this.departed = undefined;
    } catch (error) {
      if (!(error instanceof ServiceError)) throw error;
    }
  }

  private async checkFormat(): Promise<void> {
    const { redis } = this.cluster;
    const format = await redis.call<string | null>(['hget', `${this.layout.control}values`, 'format']);
    if (format !== null && !(Number(format) >= 1 && Number(format) <= FORMAT))
      throw new UnknownFormatError(
        `The frontier in ${redis.address.label}`,
        format,
        FORMAT,
        'give another --cluster-name',
      );
  }
}
