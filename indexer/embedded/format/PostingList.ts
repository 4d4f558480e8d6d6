/** Decodes the documents of a term that is not dense, and gives where they end. */
export function decodeDocs(bytes: Uint8Array, start: number, count: number, target: Int32Array): number {
  let at = start;
  for (let index = 0, doc = 0; index < count; index++) {
    let byte = bytes[at++];
    doc += byte & 0x7f;
    for (let shift = 7; byte > 0x7f; shift += 7) doc += ((byte = bytes[at++]) & 0x7f) << shift;
    target[index] = doc;
  }
  return at;
}
