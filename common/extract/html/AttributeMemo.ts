import type { Attributes } from './Attributes.js';

const SLOTS = 1 << 13;

/** Remembers what the values of one attribute mean. Pages repeat theirs, so it seldom makes a string of one. */
export class AttributeMemo<Meaning> {
  private readonly hashes = new Int32Array(SLOTS);
  private readonly meanings = new Array<Meaning | undefined>(SLOTS).fill(undefined);

  constructor(
    private readonly name: string,
    private readonly read: (value: string) => Meaning,
  ) {}

  /** Undefined for an element without the attribute. */
  of(attributes: Attributes): Meaning | undefined {
    const hash = attributes.hashOf(this.name);
    if (hash === 0) return undefined;
    const slot = (hash >>> 8) % SLOTS;
    if (this.hashes[slot] !== hash) {
      this.hashes[slot] = hash;
      this.meanings[slot] = this.read(attributes.get(this.name) ?? '');
    }
    return this.meanings[slot];
  }
}
