const PLAIN_WORD = /^(?:\p{L}[\p{Ll}\p{Lo}\p{M}]*|[\p{Lu}\p{M}]+s?|[\d.]+)$/u;
const PART = /\d+(?:\.\d+)*|(?:\p{Lu}\p{M}*)+(?![\p{Ll}\p{M}])|\p{L}[\p{Ll}\p{Lo}\p{Lm}\p{M}]*/gu;
/** The same for ASCII, which is most identifiers, and is matched several times faster. */
const ASCII_NAME = /^\w+$/;
const PLAIN_ASCII_WORD = /^(?:[A-Za-z][a-z]*|[A-Z]+s?|\d+)$/;
const ASCII_PART = /\d+|[A-Z]+(?![a-z])|[A-Za-z][a-z]*/g;
/** What falls into more pieces than this between underscores is a hash or a key, not a name. */
const MAX_PIECES = 8;

/** The words inside an identifier: `max_retry`, `openSocket`, `sha256`, `notepad++`. A plain word has none. */
export function wordParts(surface: string): string[] {
  if (ASCII_NAME.test(surface)) return PLAIN_ASCII_WORD.test(surface) ? [] : split(surface, ASCII_PART);
  if (PLAIN_WORD.test(surface)) return [];
  const word = surface.normalize('NFKC').replace(/\p{Cf}/gu, '');
  // The C of C++ is no word of its own.
  return /^.[+#]/u.test(word) ? [] : split(word, PART);
}

function split(word: string, part: RegExp): string[] {
  const all = word.match(part) ?? [];
  const parts = all.length <= MAX_PIECES ? all : word.split('_').flatMap((run) => piecesOf(run, part));
  return parts[0] === word ? [] : parts;
}

function piecesOf(run: string, part: RegExp): string[] {
  const pieces = run.match(part) ?? [];
  return pieces.length > MAX_PIECES ? [run] : pieces;
}
