import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 10;

/** Lets a server or crawler in the same process have its turn during long work, and stops that work on a signal. */
export class Pacer {
  private resumedAt = performance.now();

  constructor(private readonly signal?: AbortSignal) {}

  /** For loops of small steps, where awaiting each would cost more than the step. */
  get isDue(): boolean {
    return this.signal?.aborted === true || performance.now() - this.resumedAt >= SLICE_MS;
  }

  /** Throws the signal's reason once it is aborted. */
  async pause(): Promise<void> {
    if (performance.now() - this.resumedAt >= SLICE_MS) {
      await setImmediate();
      this.resumedAt = performance.now();
    }
    this.signal?.throwIfAborted();
  }
}
