import { IntList } from '../../../common/index.js';

/** The pages that share a key. */
export type KeyRun = [key: number, pages: Uint32Array];

/** A key for some of the pages. Most pages have none, and take no room. */
export class SparseKeys {
  private readonly pages = new IntList();
  private keys = new Float64Array(0);

  /** A key of 0 is none. */
  add(page: number, key: number): void {
    if (key === 0) return;
    this.pages.push(page);
    if (this.keys.length < this.pages.length) {
      const larger = new Float64Array(this.pages.values.length);
      larger.set(this.keys);
      this.keys = larger;
    }
    this.keys[this.pages.length - 1] = key;
  }

  forEach(visit: (page: number, key: number) => void): void {
    for (let at = 0; at < this.pages.length; at++) visit(this.pages.values[at], this.keys[at]);
  }

  /** The order of their pages goes by `pageKeys`, and so by no layout of the index. */
  runs(pageKeys: Float64Array): Iterable<KeyRun> {
    const [{ keys }, pages] = [this, this.pages.values];
    const order = new Uint32Array(this.pages.length).map((_, at) => at);
    order.sort((a, b) => keys[a] - keys[b] || pageKeys[pages[a]] - pageKeys[pages[b]]);
    return {
      *[Symbol.iterator]() {
        for (let start = 0, end = 1; start < order.length; start = end++) {
          const key = keys[order[start]];
          while (end < order.length && keys[order[end]] === key) end++;
          yield [key, order.subarray(start, end).map((at) => pages[at])];
        }
      },
    };
  }
}
