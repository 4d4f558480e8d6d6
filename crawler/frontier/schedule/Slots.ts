/** A semaphore that costs nothing while it has room. Those who wait get their slots in order. */
export class Slots {
  private readonly waiters: (() => void)[] = [];

  constructor(private free: number) {}

  tryTake(): boolean {
    if (this.free === 0) return false;
    this.free--;
    return true;
  }

  /** For when `tryTake` has failed. */
  take(): Promise<void> {
    return new Promise((resolve) => this.waiters.push(resolve));
  }

  release(): void {
    const next = this.waiters.shift();
    if (next) next();
    else this.free++;
  }
}
