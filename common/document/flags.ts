/**
 * What may be true of a stored page. A flag that is named here is carried through the page store and both indexes to
 * each result. Its place is its bit in a segment, so a new one goes at the end.
 */
export const FLAGS = [
  // It was fetched with a login.
  'private',
  // Its owner asks that no cached copy be shown.
  'noarchive',
] as const;

export type FlagName = (typeof FLAGS)[number];
export type PageFlags = Record<FlagName, boolean>;

function byFlag<Value>(valueOf: (name: FlagName, bit: number) => Value): Record<FlagName, Value> {
  const values = {} as Record<FlagName, Value>;
  for (let at = 0; at < FLAGS.length; at++) values[FLAGS[at]] = valueOf(FLAGS[at], 1 << at);
  return values;
}

export const FlagBit = byFlag((_, bit) => bit);

/** Just the flags of a header, hit or result, with none left out. */
export const flagsOf = (page: Partial<PageFlags>): PageFlags => byFlag((name) => page[name] === true);

export const packFlags = (page: Partial<PageFlags>): number =>
  FLAGS.reduce((bits, name) => (page[name] ? bits | FlagBit[name] : bits), 0);

export const unpackFlags = (bits: number): PageFlags => byFlag((_, bit) => (bits & bit) !== 0);
