import { setImmediate as nextTurn } from 'node:timers/promises';
import PQueue from 'p-queue';
import { overloaded } from './HttpError.js';

/**
 * Sheds load. A search of the embedded index holds the thread, so requests would pile up unseen in the kernel.
 * Here they start one by one, and between two of them the newcomers are read, counted and, if need be, refused.
 * Searches that wait on a remote index overlap.
 */
export class SearchQueue {
  private readonly turns = new PQueue({ concurrency: 1 });
  private pending = 0;
  private arrivals = 0;

  constructor(
    private readonly maxPending: number,
    private readonly maxWaitMs: number,
  ) {}

  get size(): number {
    return this.pending;
  }

  async run<Result>(search: () => Promise<Result>): Promise<Result> {
    this.arrivals++;
    if (this.pending >= this.maxPending) throw overloaded('searches');
    const deadline = performance.now() + this.maxWaitMs;
    this.pending++;
    try {
      await this.turns.add(() => this.takeTurn(deadline));
      return await search();
    } finally {
      this.pending--;
    }
  }

  private async takeTurn(deadline: number): Promise<void> {
    // The event loop accepts one connection in a turn, and reads its request in the next.
    for (let round = 0, seen = -1; seen !== this.arrivals && round < this.maxPending; round++) {
      if (performance.now() > deadline) throw overloaded('searches');
      seen = this.arrivals;
      await nextTurn();
      await nextTurn();
    }
  }
}
