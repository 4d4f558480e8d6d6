/** Copies of byte arrays that all lie in one new buffer, which can move to another thread without a second copy. */
export function intoOneBuffer(arrays: readonly Uint8Array[]): { buffer: ArrayBuffer; copies: Uint8Array[] } {
  const { buffer } = Buffer.allocUnsafeSlow(arrays.reduce((sum, { length }) => sum + length, 0));
  let end = 0;
  const copies = arrays.map((array) => {
    const copy = new Uint8Array(buffer, end, array.length);
    copy.set(array);
    end += array.length;
    return copy;
  });
  return { buffer, copies };
}
