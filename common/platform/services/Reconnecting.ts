import type { ServiceAddress } from './ServiceAddress.js';

/** A connection that is made when it is first needed, and made anew after any failure. No call is repeated unasked. */
export class Reconnecting<Connection> {
  private current?: Promise<Connection>;

  constructor(
    private readonly address: ServiceAddress,
    private readonly connect: () => Promise<Connection>,
    private readonly disconnect: (connection: Connection) => unknown,
  ) {}

  /** Throws ServiceError. */
  async use<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
    const connecting = (this.current ??= this.connect());
    try {
      return await work(await connecting);
    } catch (error) {
      if (this.current === connecting) void this.close();
      throw this.address.failure(error);
    }
  }

  async close(): Promise<void> {
    const { current } = this;
    this.current = undefined;
    await current?.then(this.disconnect).catch(() => undefined);
  }
}
