import { IntList } from '../../common/index.js';

/** A sum for each of a few among many numbers. Emptying it costs no more than filling it did. */
export class SparseSums {
  private readonly keys = new IntList();
  /** -1 for a key that has no sum. */
  private sums = new Float64Array(0);

  /** `amount` is not negative. */
  add(key: number, amount: number): void {
    if (key >= this.sums.length) this.grow(key + 1);
    const sum = this.sums[key];
    if (sum < 0) this.keys.push(key);
    this.sums[key] = sum < 0 ? amount : sum + amount;
  }

  /** In the order in which the keys first came. It is empty afterwards. */
  drain(visit: (key: number, sum: number) => void): void {
    const { keys, sums } = this;
    for (let at = 0; at < keys.length; at++) {
      const key = keys.values[at];
      visit(key, sums[key]);
      sums[key] = -1;
    }
    keys.length = 0;
  }

  private grow(length: number): void {
    const larger = new Float64Array(Math.ceil(length * 1.5)).fill(-1);
    larger.set(this.sums);
    this.sums = larger;
  }
}
