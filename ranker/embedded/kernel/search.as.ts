/** The inner loops of a search. SearchKernel.ts lists their types for the rest of the ranker. */
export {
  allocate,
  freeFrom,
  limitCache,
  openScratch,
  startSearch,
  startStep,
  takeWork,
  usedBytes,
} from './search.as/memory';
export { bitmapBytes, clearBit, clearFrom, copyBitmap, emptyBitmap, hasBit, setBit } from './search.as/bitmaps';
export { intersect, listDocs, sizeOf, subtract, unite, uniteCommon } from './search.as/bitmaps';
export { countAmong, openList } from './search.as/postings';
export { openModel, switchModel } from './search.as/model';
export { addDocs, docsOf, fieldsOf, frequencyInField, frequencyOf, hasDoc } from './search.as/termSets';
export { openSet, placesOf, putList } from './search.as/termSets';
export { hasPhrase, openPhrase, phraseEnds, putWord } from './search.as/phrases';
export { adjacentPlaces, pairCeiling, pairFrequency } from './search.as/proximity';
export { addProximityBound, addWord, sortByBound, startEstimates } from './search.as/estimates';
export { candidateEstimate, candidateProximityBound, nextCandidate } from './search.as/estimates';
