/** Finds a key hash in an array of them, for 8 to 16 bytes a key. Of equal keys the last is found. */
export class KeyTable {
  /** Open addressing; each slot holds an index plus one. */
  readonly slots: Int32Array;

  constructor(
    private readonly keys: Float64Array,
    isWanted: (index: number) => boolean = () => true,
  ) {
    this.slots = new Int32Array(2 ** Math.ceil(Math.log2(keys.length * 1.5 + 2)));
    for (let index = 0; index < keys.length; index++) {
      if (isWanted(index)) this.slots[this.slotOf(keys[index])] = index + 1;
    }
  }

  /** -1 for a key that is not there. */
  indexOf(key: number): number {
    return this.slots[this.slotOf(key)] - 1;
  }

  private slotOf(key: number): number {
    const { slots, keys } = this;
    let slot = key & (slots.length - 1);
    while (slots[slot] !== 0 && keys[slots[slot] - 1] !== key) slot = (slot + 1) & (slots.length - 1);
    return slot;
  }
}
