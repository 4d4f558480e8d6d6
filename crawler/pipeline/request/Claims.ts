/** One visit's hold on the URLs that it is fetching. */
export class Claimant {
  readonly keys: string[] = [];
  readonly waiters: (() => void)[] = [];
  isWaiting = false;
}

/** Keeps two visits from fetching one URL at once, as a link and a redirect to it would. */
export class Claims {
  private readonly holders = new Map<string, Claimant>();

  /** Waits for the visit that holds the key, unless that one is waiting too, since the two might wait for each other. */
  async claim(key: string, claimant: Claimant): Promise<void> {
    for (let holder = this.holders.get(key); holder; holder = this.holders.get(key)) {
      if (holder === claimant || (holder.isWaiting && claimant.keys.length > 0)) return;
      const { waiters } = holder;
      claimant.isWaiting = true;
      await new Promise<void>((resolve) => waiters.push(resolve));
      claimant.isWaiting = false;
    }
    this.holders.set(key, claimant);
    claimant.keys.push(key);
  }

  release({ keys, waiters }: Claimant): void {
    for (const key of keys) this.holders.delete(key);
    for (const wake of waiters) wake();
  }
}
