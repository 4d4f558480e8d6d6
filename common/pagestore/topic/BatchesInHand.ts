import type { Channel, ConsumeMessage } from 'amqplib';

/** The batches of messages that a consumer is handling. Each is acknowledged once it and all before it are done. */
export class BatchesInHand {
  /** Oldest first. They never reject. */
  private readonly endings: Promise<void>[] = [];
  private failure?: Error;

  constructor(
    private readonly channel: Channel,
    private readonly most: number,
  ) {}

  /** `handling` gives the last message to acknowledge. Resolves when there is room for another batch. */
  async add(handling: Promise<ConsumeMessage | undefined>): Promise<void> {
    const acknowledge = async (before?: Promise<void>): Promise<void> => {
      const [outcome] = await Promise.allSettled([handling, before]);
      if (outcome.status === 'rejected') throw outcome.reason;
      // One acknowledgement covers all messages up to this one, so none may follow a batch that failed. Of many single
      // ones, a quorum queue holds back all but the first 32 or so, and forgets them if the channel closes then.
      if (outcome.value && !this.failure) this.channel.ack(outcome.value, true);
    };
    this.endings.push(acknowledge(this.endings.at(-1)).catch((error: Error) => void (this.failure ??= error)));
    if (this.endings.length >= this.most) await this.endings.shift();
    this.throwIfFailed();
  }

  /** Resolves when all have ended, well or not. */
  async finish(): Promise<void> {
    await this.endings.at(-1);
  }

  throwIfFailed(): void {
    if (this.failure) throw this.failure;
  }
}
