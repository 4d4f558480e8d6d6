import type { Context } from 'koa';

/** A spreadsheet takes a cell for a formula by its first sign, in any width. */
const FORMULA = /^\s*[=+\-@＝＋－＠]/;

function cell(text: string): string {
  const line = text.replace(/\p{Cc}+/gu, ' ');
  // Where the list separator is a semicolon, a spreadsheet may begin a cell after one.
  const plain = line.replace(/;(?="?\s*[=+\-@])/g, ";'");
  return `"${FORMULA.test(plain) ? "'" : ''}${plain.replaceAll('"', '""')}"`;
}

/** RFC 4180, with the byte order mark by which Excel knows UTF-8. */
export function sendCsv(http: Context, fileName: string, rows: string[][]): void {
  http.attachment(fileName);
  http.body = `\ufeff${rows.map((row) => `${row.map(cell).join(',')}\r\n`).join('')}`;
}
