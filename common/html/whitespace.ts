// A single plain space is left alone, which spares most text any replacement.
const UNTIDY_SPACE = /[\s\p{Cc}]{2,}|[^\S ]|\p{Cc}/gu;

/** One line of text: runs of white space and control characters become one space. */
export function tidy(text: string): string {
  return text.replace(UNTIDY_SPACE, ' ').trim();
}

/** Cuts to at most `length` code units, never inside a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, (text.charCodeAt(length - 1) & 0xfc00) === 0xd800 ? length - 1 : length);
}
