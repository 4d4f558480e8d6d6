/** A place in the kernel's memory. */
export type Address = number;
/** WebAssembly has no booleans, and gives 0 or 1. */
type Flag = number;

/** The functions of search.as.ts. Each is explained where it is written. */
export interface SearchKernel {
  openScratch(searchBytes: number, stepBytes: number): void;
  allocate(bytes: number): Address;
  usedBytes(): Address;
  limitCache(end: Address): void;
  freeFrom(address: Address): void;
  startSearch(): void;
  startStep(): void;
  takeWork(): number;

  bitmapBytes(docs: number): number;
  emptyBitmap(bytes: number): Address;
  copyBitmap(other: Address, bytes: number): Address;
  hasBit(bitmap: Address, doc: number): Flag;
  setBit(bitmap: Address, doc: number): void;
  clearBit(bitmap: Address, doc: number): void;
  clearFrom(bitmap: Address, bytes: number, doc: number): void;
  unite(target: Address, other: Address, bytes: number): void;
  uniteCommon(target: Address, first: Address, second: Address, bytes: number): void;
  intersect(target: Address, other: Address, bytes: number): Flag;
  subtract(target: Address, other: Address, bytes: number): void;
  sizeOf(bitmap: Address, bytes: number): number;
  listDocs(bitmap: Address, bytes: number, count: number): Address;

  openList(
    file: number,
    fileDocs: number,
    offset: number,
    length: number,
    postingBytes: number,
    positionBytes: number,
    storedBitmapBytes: number,
  ): Address;
  countAmong(list: Address, bitmap: Address, bytes: number): number;
  openModel(numbers: Address, body: number): Address;
  switchModel(model: Address, other: Address): void;
  openSet(
    listCount: number,
    mayOverlap: boolean,
    openingCost: number,
    model: Address,
    lengths: Address,
    stride: number,
    bitmapBytes: number,
  ): Address;
  putList(set: Address, number: number, list: Address): void;
  docsOf(set: Address): Address;
  addDocs(target: Address, set: Address): void;
  hasDoc(set: Address, doc: number): Flag;
  fieldsOf(set: Address, doc: number): number;
  frequencyOf(set: Address, doc: number): number;
  frequencyInField(set: Address, doc: number, field: number): number;
  placesOf(set: Address, doc: number): Address;

  openPhrase(wordCount: number, fields: number, leastStep: number, pivot: number): Address;
  putWord(phrase: Address, number: number, set: Address): void;
  hasPhrase(phrase: Address, doc: number): Flag;
  phraseEnds(phrase: Address, doc: number): Address;

  pairCeiling(first: Address, second: Address, doc: number): number;
  pairFrequency(
    first: Address,
    second: Address,
    doc: number,
    distance: number,
    window: number,
    nearness: number,
  ): number;
  adjacentPlaces(): Address;

  startEstimates(candidates: Address, bytes: number, pageRanks: Address, weight: number, midpoint: number): number;
  addWord(set: Address, weight: number, k1: number): void;
  addProximityBound(first: Address, second: Address, weight: number, k1: number): void;
  sortByBound(highest: number, least: number): void;
  nextCandidate(least: number): number;
  candidateEstimate(): number;
  candidateProximityBound(): number;
}
