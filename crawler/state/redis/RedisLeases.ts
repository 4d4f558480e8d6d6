import { randomUUID } from 'node:crypto';
import { pairsOf, pause, type RedisClient } from '../../../common/index.js';
import type { CrawlPlan } from '../CrawlPlan.js';
import type { Tally } from '../counts.js';
import type { Message } from '../Message.js';
import type { LeaseNews, LeaseRequest, Leases, Turn } from '../StateStore.js';
import { decodeMessage } from './messageCodec.js';
import type { KnownValues } from './KnownValues.js';
import { type Layout, readCounts } from './layout.js';
import type { Membership } from './Membership.js';
import type { RedisReader } from './RedisReader.js';
import { ANNOUNCE, CLAIM, END_TURN, POLL, TAKE_TURN, UNCLAIM } from './scripts.js';

const CLAIM_POLL_MS = 50;
const QUIET_POLLS = 40;
const HOSTS_AT_ONCE = 1000;

type PollReply = [
  isAlone: number,
  leased: string[],
  mail: string[],
  share: number,
  waiting: number,
  total: string[],
  allowance: number,
  fairAllowance: number,
  planVersion: string,
  plan: string | null,
  counters: [serial: string | null, sequence: string],
];

export class RedisLeases implements Leases {
  /** The highest sequence number that any crawler is known to have committed. */
  sequence = 0;
  private planVersion = '';

  constructor(
    private readonly redis: RedisClient,
    private readonly layout: Layout,
    private readonly known: KnownValues,
    private readonly member: Membership,
    private readonly reader: RedisReader,
    private readonly hasRoom: () => Promise<boolean>,
    private readonly notify?: (notice: string) => void,
  ) {}

  get hasPeers(): boolean {
    return this.member.hasPeers;
  }

  set onLost(listener: (error: Error) => void) {
    this.member.onLost = listener;
  }

  async beAlone(signal?: AbortSignal): Promise<boolean> {
    for (let polls = 0; !signal?.aborted; await pause(CLAIM_POLL_MS, signal)) {
      if (++polls === QUIET_POLLS) this.notify?.('Waiting for the other crawlers to pause...');
      const sequence = await this.member.run<string | null>(CLAIM);
      if (sequence === null) continue;
      this.sequence = Number(sequence);
      this.known.setAlone(true);
      return true;
    }
    return false;
  }

  async share(hosts: readonly string[]): Promise<void> {
    for (let start = 0; start < hosts.length; start += HOSTS_AT_ONCE)
      await this.redis.run(ANNOUNCE, this.layout.control, hosts.slice(start, start + HOSTS_AT_ONCE));
    this.known.setAlone(false);
    await this.member.run(UNCLAIM);
  }

  async poll({ released, mailRead, mostHosts, maxPages }: LeaseRequest, keptAllowance: number): Promise<LeaseNews> {
    const { known } = this;
    const isBackedUp = !(await this.hasRoom());
    const given = [...released].flatMap(([host, hasWork]) => [host, Number(hasWork)]);
    const [
      isAlone,
      leased,
      mail,
      share,
      waiting,
      total,
      allowance,
      fairAllowance,
      planVersion,
      plan,
      [serial, sequence],
    ] = await this.member.run<PollReply>(
      POLL,
      mostHosts,
      maxPages,
      Math.min(keptAllowance, maxPages),
      this.planVersion,
      mailRead.size,
      ...[...mailRead].flat(),
      ...given,
    );
    this.planVersion = planVersion;
    this.sequence = Number(sequence);
    for (const host of released.keys()) known.release(host);
    for (const [host] of pairsOf(leased)) known.lease(host);
    known.age();
    if (isAlone) known.setAlone(true);
    return {
      isAlone: isAlone === 1,
      leased: new Map(
        pairsOf(leased).map(([host, json]) => [host, json === '' ? undefined : (JSON.parse(json) as Tally)]),
      ),
      mail: new Map(pairsOf(mail)),
      share,
      waiting,
      total: readCounts(total),
      allowance: maxPages === 0 ? Infinity : allowance,
      fairAllowance: maxPages === 0 ? Infinity : fairAllowance,
      plan: plan === null ? undefined : (JSON.parse(plan) as CrawlPlan),
      serial: Number(serial),
      isBackedUp,
    };
  }

  async messagesOf(host: string, limit: number): Promise<Message[]> {
    return (await this.redis.call<string[]>(['lrange', `${this.layout.host(host)}errands`, 0, limit - 1])).map(
      decodeMessage,
    );
  }

  preload(keys: readonly string[]): Promise<void> {
    return this.reader.preload(keys);
  }

  /** A turn that is never ended counts as a request at the end of the lease time. */
  async takeTurn(host: string, intervalMs: number): Promise<Turn | number> {
    const { redis, member } = this;
    const [base, token] = [this.layout.host(host), randomUUID()];
    const waitMs = await redis
      .run<number>(TAKE_TURN, base, [token, Math.ceil(intervalMs), member.leaseMs])
      .catch((error: Error) => Promise.reject(member.lose(error)));
    if (waitMs > 0) return waitMs;
    return {
      end: (sentAgoMs, nextIntervalMs, restMs) => {
        const times = [Math.floor(sentAgoMs), Math.ceil(nextIntervalMs), Math.ceil(Math.max(restMs, 0))];
        redis.run(END_TURN, base, [token, ...times]).catch((error: Error) => member.lose(error));
      },
    };
  }
}
