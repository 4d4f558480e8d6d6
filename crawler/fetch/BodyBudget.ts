import PQueue from 'p-queue';

const LARGE_BODY_BYTES = 2 << 20;
const FREE_BYTES = 64 << 20;
const LARGE_BODIES_AT_ONCE = 6;

/** Bounds the memory of the bodies being received: once they hold much together, only a few large ones may grow at a time. */
export class BodyBudget {
  heldBytes = 0;
  private readonly turns = new PQueue({ concurrency: LARGE_BODIES_AT_ONCE });

  needsTurn(bodyBytes: number): boolean {
    return bodyBytes > LARGE_BODY_BYTES && this.heldBytes > FREE_BYTES;
  }

  /** The turn lasts until `whenDone` settles. */
  takeTurn(body: { pause(): void; resume(): void }, whenDone: Promise<unknown>): void {
    const mustWait = this.turns.pending >= LARGE_BODIES_AT_ONCE;
    if (mustWait) body.pause();
    void this.turns.add(() => {
      if (mustWait) body.resume();
      return whenDone.catch(() => undefined);
    });
  }
}
