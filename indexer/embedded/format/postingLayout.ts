/*
 * The postings of one term, then apart from them its positions.
 *
 *   documents   a bit for each document of the file if the term is dense; or else each less the one before, in varints
 *   codes       a byte for each document: two flags, and its count in the body or the length of its field counts
 *   counts      for each code with HAS_FIELDS: a mask of fields and the count in each, all varints
 *   skips       for each block of BLOCK_DOCS documents but the first: where its counts and its positions start (4 + 4)
 *   positions   for each code without SHARES_PLACES: twice its only position; or twice the length of several plus
 *               one, and then field by field each position less the one before
 *
 * Counts are raw facts, not scores, so they hold for any weights and any mix of segments.
 */

export const BLOCK_DOCS = 32;

/** Without it, the term is in the body only, and the code holds its count. */
export const HAS_FIELDS = 0x80;
/** A form that stands wherever its stem does in a document has no positions of its own there. */
export const SHARES_PLACES = 0x40;
export const CODE_VALUE = 0x3f;

/** A bitmap is then the smaller, and needs no decoding. */
export const isDense = (docCount: number, fileDocs: number): boolean =>
  docCount >= BLOCK_DOCS && docCount * 8 > fileDocs;

export const bitmapWords = (fileDocs: number): number => (fileDocs + 31) >> 5;

/** 0 for a term that is not dense. */
export const storedBitmapBytes = (docCount: number, fileDocs: number): number =>
  isDense(docCount, fileDocs) ? bitmapWords(fileDocs) * 4 : 0;
