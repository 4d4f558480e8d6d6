// A single plain space is left alone, which spares most text any replacement. Ranges are faster than properties.
const NOT_PLAIN = '\\0-\\x1f\\x7f-\\xa0\\u1680\\u2000-\\u200a\\u2028\\u2029\\u202f\\u205f\\u3000\\ufeff';
const UNTIDY_SPACE = new RegExp(`[ ${NOT_PLAIN}]{2,}|[${NOT_PLAIN}]`, 'g');

/** One line of text: runs of white space and control characters become one space. */
export function tidy(text: string): string {
  return text.trim().replace(UNTIDY_SPACE, ' ').trim();
}

/** Cuts to at most `length` code units, never inside a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, (text.charCodeAt(length - 1) & 0xfc00) === 0xd800 ? length - 1 : length);
}
