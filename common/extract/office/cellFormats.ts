import { walkXml } from './xml.js';

const DAY_MS = 86_400_000;
/** A sheet counts days from one of these. */
const EPOCHS = { usual: Date.UTC(1899, 11, 30), of1904: Date.UTC(1904, 0, 1) };
const LAST_DAY = 2_900_000;
const LITERALS = /"[^"]*"|\[[^\]]*\]|\\./g;

export type CellFormat = 'date' | 'percent' | 'number';

/** How each cell style shows a number, in the order of the styles. */
export function cellFormats(styles: Uint8Array | undefined): CellFormat[] {
  const codes = new Map<number, string>();
  const formats: CellFormat[] = [];
  walkXml(styles, {
    skipped: new Set(['cellStyleXfs', 'dxfs']),
    open(name, { numFmtId, formatCode = '' }) {
      const id = Number(numFmtId);
      if (name === 'numFmt') codes.set(id, formatCode.replace(LITERALS, ''));
      else if (name === 'xf') formats.push(formatOf(codes.get(id) ?? builtInCode(id)));
    },
  });
  return formats;
}

const formatOf = (code: string): CellFormat =>
  /[ydh]/i.test(code) ? 'date' : code.includes('%') ? 'percent' : 'number';

const builtInCode = (id: number): string => (id >= 14 && id <= 22 ? 'ymd' : id === 9 || id === 10 ? '0%' : '0');

/** A date is written as in ISO 8601, and a number without the noise of binary fractions. */
export function showNumber(stored: string, format: CellFormat | undefined, countsFrom1904: boolean): string {
  const value = Number(stored);
  if (stored === '' || !Number.isFinite(value)) return stored;
  if (format === 'percent') return `${Number((value * 100).toPrecision(12))}%`;
  if (format !== 'date' || value < 0 || value > LAST_DAY)
    return stored.length < 15 ? stored : String(Number(value.toPrecision(15)));
  const moment = new Date(EPOCHS[countsFrom1904 ? 'of1904' : 'usual'] + Math.round(value * DAY_MS)).toISOString();
  const [day, time] = [moment.slice(0, 10), moment.slice(11, 16)];
  return value < 1 ? time : Number.isInteger(value) ? day : `${day} ${time}`;
}
