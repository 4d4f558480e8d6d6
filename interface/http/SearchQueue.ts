import { setImmediate as nextTurn } from 'node:timers/promises';
import PQueue from 'p-queue';
import { overloaded } from './HttpError.js';

/**
 * Sheds load. Searches that run in other threads wait here for a place. A search in this thread holds it, so requests
 * would pile up unseen in the kernel: those start one by one, and between two the newcomers are read and counted.
 */
export class SearchQueue {
  private readonly turns: PQueue;
  private pending = 0;
  private arrivals = 0;

  constructor(
    private readonly maxPending: number,
    private readonly maxWaitMs: number,
    private readonly concurrency?: number,
  ) {
    this.turns = new PQueue({ concurrency: concurrency ?? 1 });
  }

  get size(): number {
    return this.pending;
  }

  async run<Result>(search: () => Promise<Result>): Promise<Result> {
    this.arrivals++;
    if (this.pending >= this.maxPending) throw overloaded('searches');
    const deadline = performance.now() + this.maxWaitMs;
    this.pending++;
    try {
      if (this.concurrency)
        return await this.turns.add(() =>
          performance.now() > deadline ? Promise.reject(overloaded('searches')) : search(),
        );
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
