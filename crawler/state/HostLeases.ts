import type { Commit } from './StateStore.js';
import type { SeedChange } from './CrawlPlan.js';
import type { Message } from './Message.js';

type Correspondence = Pick<Commit, 'seedChanges' | 'messages' | 'messagesDone'>;

/** The hosts whose URLs this crawler may change, and what it has to tell the other crawlers with its next commit. */
export class HostLeases {
  /** It holds every host, as the one crawler of a data folder always does. */
  isAlone = false;
  /** Each with the time that it came. Unused while the crawler is alone. */
  readonly hosts = new Map<string, number>();
  /** The store may hold this many pages before this crawler must ask again. */
  pageCeiling = Infinity;
  seedChanges: SeedChange[] = [];
  private messages = new Map<string, Message[]>();
  private messagesDone = new Map<string, number>();

  holds(host: string): boolean {
    return this.isAlone || this.hosts.has(host);
  }

  send(host: string, message: Message): void {
    if (!this.messages.get(host)?.push(message)) this.messages.set(host, [message]);
  }

  markDone(host: string, messages: number): void {
    if (messages > 0) this.messagesDone.set(host, messages);
  }

  get hasNews(): boolean {
    return this.messages.size + this.messagesDone.size + this.seedChanges.length > 0;
  }

  takeNews(): Correspondence {
    const { seedChanges, messages, messagesDone } = this;
    [this.seedChanges, this.messages, this.messagesDone] = [
      [],
      new Map<string, Message[]>(),
      new Map<string, number>(),
    ];
    return { seedChanges, messages, messagesDone };
  }
}
