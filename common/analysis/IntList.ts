/** A growing list of 32-bit numbers outside the heap. `values` is replaced as it grows. */
export class IntList {
  values: Int32Array = new Int32Array(16);
  length = 0;

  push(value: number): void {
    if (this.length === this.values.length) this.reserve(this.length + 1);
    this.values[this.length++] = value;
  }

  reserve(capacity: number): void {
    if (capacity <= this.values.length) return;
    const larger = new Int32Array(Math.max(capacity, this.values.length + (this.values.length >> 2) + 64));
    larger.set(this.values);
    this.values = larger;
  }
}
