import {
  allOver,
  decodeMessage,
  encodeMessages,
  hostOf,
  type NumberedEntry,
  type RedisClient,
  type TopicWriter,
} from '../../../common/index.js';
import { changeSeeds, type CrawlPlan, type SeedChange } from '../CrawlPlan.js';
import { encodeMessage } from './messageCodec.js';
import type { Command, Layout } from './layout.js';
import { ANNOUNCE, APPLY, DISMISSED, REPLACE_PLAN, WRITE_JOURNAL } from './scripts.js';

/** One commit as Redis commands. */
export interface Batch {
  /** Above that of every earlier batch for the same hosts. */
  stamp: number;
  byHost: [host: string, commands: Command[]][];
  control: Command[];
  loose: Command[];
  /** Contents that get a new owner while other crawlers are at work: the Redis key, and the owner's JSON. */
  owners: [key: string, json: string][];
  messages: [host: string, messages: string[]][];
  seedChanges: SeedChange[];
}

/**
 * Makes one crawler's commits atomic, though they span many slots and the page topic. A commit is first written whole
 * under one key, which is the moment of truth. If the crawler dies before it has carried it out, another does.
 */
export class Journal {
  private readonly base: string;

  constructor(
    private readonly redis: RedisClient,
    private readonly layout: Layout,
    private readonly topic: TopicWriter,
    private readonly crawler: string,
  ) {
    this.base = layout.crawler(crawler);
  }

  async open(): Promise<void> {
    await this.redis.call(['set', `${this.base}open`, 1]);
  }

  /** Resolves to false, with nothing written, if the journal was closed. */
  async commit(batch: Batch, records: NumberedEntry[]): Promise<boolean> {
    const parts = [JSON.stringify(batch), ...(await encodeMessages(records)).map(({ body }) => body)];
    if ((await this.redis.run(WRITE_JOURNAL, this.base, parts)) === DISMISSED) return false;
    await this.carryOut(batch, records);
    return true;
  }

  /** No commit is taken afterwards, and none is left half done. */
  async close(): Promise<void> {
    await this.redis.call(['del', `${this.base}open`]);
    const [batch, ...messages] = await this.redis.readList(`${this.base}journal`);
    if (!batch) return;
    const records = messages.flatMap(decodeMessage).map((entry) => ({ entry, sequence: entry.sequence }));
    // Format 1 has the messages under another name.
    const { errands, ...stored } = JSON.parse(batch.toString()) as Batch & { errands?: Batch['messages'] };
    await this.carryOut(
      { ...stored, messages: errands ?? stored.messages },
      records.sort((a, b) => a.sequence - b.sequence),
    );
  }

  /** Every step can be done twice. */
  private async carryOut(batch: Batch, records: NumberedEntry[]): Promise<void> {
    for (const { entry, sequence } of records) this.topic.append(entry, sequence);
    await allOver([this.topic.sync().then(() => this.topic.publish()), this.apply(batch)]);
    await this.redis.call(['del', `${this.base}journal`]);
  }

  /** In an order in which no crawler follows a pointer, or a message, to what is not there yet. */
  private async apply({ stamp, byHost, control, loose, owners, messages, seedChanges }: Batch): Promise<void> {
    const { redis, layout } = this;
    const flat = (commands: Command[]): (string | number)[] =>
      commands.flatMap((command) => [command.length, ...command]);
    await allOver([
      this.changePlan(seedChanges),
      ...byHost.map(([host, commands]) =>
        redis.run(APPLY, layout.host(host), ['own', 'stamp', 0, stamp, ...flat(commands)]),
      ),
    ]);
    const [rivals] = await allOver([
      allOver(owners.map(([key, json]) => this.takeContent(key, json))),
      allOver(loose.map((command) => redis.call(command))),
      // The stamp of a crawler that was dismissed is gone, and then counts as above any.
      redis.run(APPLY, layout.control, ['stamps', this.crawler, Number.MAX_SAFE_INTEGER, stamp, ...flat(control)]),
    ]);
    const all = [...messages, ...rivals.flat()];
    if (all.length === 0) return;
    await allOver(all.map(([host, texts]) => redis.call(['rpush', `${layout.host(host)}errands`, ...texts])));
    await redis.run(
      ANNOUNCE,
      layout.control,
      all.map(([host]) => host),
    );
  }

  /** Another crawler may have stored the same content at the same moment, so whoever owned it is told. */
  private async takeContent(key: string, json: string): Promise<Batch['messages']> {
    const before = await this.redis.call<string | null>(['set', key, json, 'get']);
    if (before === null || before === json) return [];
    const rival = JSON.parse(before) as string;
    return [[hostOf(rival), [encodeMessage({ kind: 'rival', key: rival })]]];
  }

  private async changePlan(changes: SeedChange[]): Promise<void> {
    const { redis, layout } = this;
    for (let isDone = changes.length === 0; !isDone;) {
      const [version, json] = await redis.call<string[]>(['hmget', `${layout.control}values`, 'plan-version', 'plan']);
      const plan = changes.reduce(changeSeeds, JSON.parse(json) as CrawlPlan);
      isDone = (await redis.run(REPLACE_PLAN, layout.control, [version, JSON.stringify(plan)])) === 1;
    }
  }
}
