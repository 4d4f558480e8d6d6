/** The host reads the first two fields. */
export class IntList {
  address: usize = 0;
  length: i32 = 0;
  private capacity: i32 = 0;

  get(at: i32): i32 {
    return load<i32>(this.address + (usize(at) << 2));
  }

  set(at: i32, value: i32): void {
    store<i32>(this.address + (usize(at) << 2), value);
  }

  push(value: i32): void {
    if (this.length === this.capacity) this.grow();
    this.set(this.length++, value);
  }

  private grow(): void {
    this.capacity = max(2 * this.capacity, 64);
    const address = heap.alloc(usize(this.capacity) << 2);
    memory.copy(address, this.address, usize(this.length) << 2);
    this.address = address;
  }
}
