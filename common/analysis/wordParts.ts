const PLAIN_WORD = /^(?:\p{L}[\p{Ll}\p{Lo}\p{M}]*|[\p{Lu}\p{M}]+s?|[\d.]+)$/u;
const PART = /\d+(?:\.\d+)*|(?:\p{Lu}\p{M}*)+(?![\p{Ll}\p{M}])|\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}]*/gu;
/** What falls into more pieces than this between underscores is a hash or a key, not a name. */
const MAX_PIECES = 8;

/** The words inside an identifier: `max_retry`, `openSocket`, `sha256`, `notepad++`. A plain word has none. */
export function wordParts(surface: string): string[] {
  if (PLAIN_WORD.test(surface)) return [];
  const word = surface.normalize('NFKC').replace(/\p{Cf}/gu, '');
  // The C of C++ is no word of its own.
  if (/^.[+#]/u.test(word)) return [];
  const parts = word.split('_').flatMap((run) => {
    const pieces = run.match(PART) ?? [];
    return pieces.length > MAX_PIECES ? [run] : pieces;
  });
  return parts[0] === word ? [] : parts;
}
