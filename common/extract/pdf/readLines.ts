import { tidy } from '../../document/whitespace.js';
import { isSameRow, type Line } from './Line.js';
import { heapOf, type Pdfium } from './pdfium.js';

/** The library's mark for a hyphen at the end of a line, after which it gives no line break. */
const LINE_END_HYPHEN = 2;
/** In font sizes. Anything wider lies between columns or cells. */
const WIDEST_SPACE = 1.2;
const LIGATURES = /[\ufb00-\ufdff\ufe70-\ufefc]+/g;
const DOT_LEADER = /(?: ?[.·]){5,}/g;
/** Older typesetters draw an accent and its letter apart. */
const COMBINING: Record<string, string> = { '¨': '\u0308', '´': '\u0301', ˆ: '\u0302', '˜': '\u0303', ˇ: '\u030c' };
const LOOSE_ACCENT = /([¨´ˆ˜ˇ])([aeiouyıncszr])/gi;

/** The library's own functions, which are several times faster without their wrappers. */
interface TextFunctions {
  FPDFText_GetUnicode(page: number, index: number): number;
  FPDFText_GetFontSize(page: number, index: number): number;
  FPDFText_GetMatrix(page: number, index: number, matrix: number): number;
  FPDFText_GetCharOrigin(page: number, index: number, x: number, y: number): number;
}

/** The lines of a page, in the order in which they are drawn. `scratch` is room for the library's answers. */
export function readLines(library: Pdfium, page: number, scratch: number): Line[] {
  const functions = library.pdfium.wasmExports as unknown as TextFunctions;
  const count = library.FPDFText_CountChars(page);
  // None of the calls below takes memory, so these views stay valid.
  const matrix = new Float32Array(heapOf(library).buffer, scratch, 6);
  const origin = new Float64Array(matrix.buffer, scratch + 32, 2);

  const wordAt = (text: string, first: number, last: number): Line => {
    functions.FPDFText_GetMatrix(page, first, scratch);
    const scale = Math.hypot(matrix[0], matrix[1]) || 1;
    const [cos, sin] = [matrix[0] / scale, matrix[1] / scale];
    const size = Math.abs(functions.FPDFText_GetFontSize(page, first) * (matrix[3] * cos - matrix[2] * sin)) || 1;
    functions.FPDFText_GetCharOrigin(page, first, scratch + 32, scratch + 40);
    const start = origin[0] * cos + origin[1] * sin;
    const baseline = origin[1] * cos - origin[0] * sin;
    functions.FPDFText_GetCharOrigin(page, last, scratch + 32, scratch + 40);
    const end = origin[0] * cos + origin[1] * sin;
    return { text, left: Math.min(start, end), right: Math.max(start, end) + size / 2, baseline, size };
  };

  const lines: Line[] = [];
  let longestWord = 0;
  for (let at = 0, first = 0, text = ''; at <= count; at++) {
    const code = at < count ? functions.FPDFText_GetUnicode(page, at) : 0x20;
    if (code > 0x20 && code <= 0x10ffff) {
      if (text === '') first = at;
      text += String.fromCodePoint(code);
    } else if (text !== '') {
      const word = wordAt(code === LINE_END_HYPHEN ? `${text}-` : text, first, at - 1);
      const line = lines.at(-1);
      if (line && adjoins(line, word)) {
        line.text += ` ${word.text}`;
        [line.left, line.right] = [Math.min(line.left, word.left), Math.max(line.right, word.right)];
        // A bullet, an initial or the mark of a note does not speak for the line.
        if (text.length > longestWord)
          [line.size, line.baseline, longestWord] = [word.size, word.baseline, text.length];
      } else {
        lines.push(word);
        longestWord = text.length;
      }
      text = '';
    }
  }
  for (const line of lines) line.text = plainLetters(line.text);
  return lines.filter(({ text }) => text !== '');
}

function adjoins(line: Line, word: Line): boolean {
  const gap = Math.max(word.left - line.right, line.left - word.right);
  return isSameRow(line, word) && gap < WIDEST_SPACE * Math.max(line.size, word.size);
}

function plainLetters(text: string): string {
  return tidy(
    text
      .toWellFormed()
      .replace(LIGATURES, (ligatures) => ligatures.normalize('NFKC'))
      .replace(LOOSE_ACCENT, (both, accent: string, letter: string) =>
        // An acute accent before a consonant is an apostrophe.
        accent === '´' && /[sr]/i.test(letter) ? both : (letter.replace('ı', 'i') + COMBINING[accent]).normalize(),
      )
      .replace(/\u00ad$/, '-')
      .replace(DOT_LEADER, ' … '),
  );
}
