/** Lends out counters until it is reset, since making each array anew would cost more than the work on it. */
export class Arena {
  private values = new Int32Array(0);
  private used = 0;

  zeros(length: number): Int32Array {
    if (this.used + length > this.values.length) {
      this.values = new Int32Array(this.used + length * 2);
      this.used = 0;
    }
    return this.values.subarray(this.used, (this.used += length)).fill(0);
  }

  reset(): void {
    this.used = 0;
  }
}
