const WIDE_BLANKS = new Set([
  0x1680,
  ...Array.from({ length: 11 }, (_, at) => 0x2000 + at),
  0x2028,
  0x2029,
  0x202f,
  0x205f,
  0x3000,
  0xfeff,
]);
// A single plain space is left alone, which spares most text any replacement. Ranges are faster than properties.
const NOT_PLAIN = `\\0-\\x1f\\x7f-\\xa0${String.fromCharCode(...WIDE_BLANKS)}`;
const UNTIDY_SPACE = new RegExp(`[ ${NOT_PLAIN}]{2,}|[${NOT_PLAIN}]`, 'g');

/** Whether `tidy` takes a code unit for white space. */
export function isBlank(unit: number): boolean {
  if (unit <= 0xa0) return unit <= 0x20 || unit >= 0x7f;
  return unit >= 0x1680 && (unit <= 0x3000 || unit === 0xfeff) && WIDE_BLANKS.has(unit);
}

/** One line of text: runs of white space and control characters become one space. */
export function tidy(text: string): string {
  return text.trim().replace(UNTIDY_SPACE, ' ').trim();
}

/** Where the lines of a text, but for the first, start once it is tidied. */
export function tidiedLineStarts(text: string): number[] {
  const starts: number[] = [];
  const end = text.lastIndexOf('\n') < 0 ? 0 : text.length;
  for (let at = 0, length = 0, gap = ''; at < end; at++) {
    const unit = String.prototype.charCodeAt.call(text, at);
    if (isBlank(unit)) {
      if (length > 0 && gap !== '\n') gap = unit === 0x0a ? '\n' : ' ';
      continue;
    }
    length += gap.length;
    if (gap === '\n') starts.push(length);
    length++;
    gap = '';
  }
  return starts;
}

/** Cuts to at most `length` code units, never inside a surrogate pair. */
export function clip(text: string, length: number): string {
  if (text.length <= length) return text;
  return text.slice(0, (text.charCodeAt(length - 1) & 0xfc00) === 0xd800 ? length - 1 : length);
}

/** Keeps line breaks, tabs and spaces. Other control characters become spaces. */
export function tidyCode(code: string): string {
  return code.replace(/\r\n?/g, '\n').replace(/[^\P{Cc}\t\n]/gu, ' ');
}
