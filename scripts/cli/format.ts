import { formatNumber } from '../app/counts.js';

export { formatCount, formatNumber } from '../app/counts.js';

export function formatBytes(bytes: number): string {
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  const power = Math.min(Math.floor(Math.log10(Math.max(bytes, 1)) / 3), units.length - 1);
  return `${formatNumber(bytes / 1000 ** power)} ${units[power]}`;
}

/** Aligns numbers to the right and text to the left. */
export function formatTable(rows: readonly (readonly (string | number)[])[]): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === 'number' ? formatNumber(cell) : cell)));
  const columns = (rows.at(-1) ?? []).map((cell, column) => ({
    isNumber: typeof cell === 'number',
    width: cells.reduce((width, row) => Math.max(width, row[column].length), 0),
  }));
  return cells.map((row) =>
    columns
      .map(({ isNumber, width }, column) => (isNumber ? row[column].padStart(width) : row[column].padEnd(width)))
      .join('  ')
      .trimEnd(),
  );
}

/** A command as this user would type it: through npm in a clone, and as `dowser` once installed. */
export function formatCommand(name: string, ...parameters: string[]): string {
  if (!process.env.DOWSER_LAUNCHED_BY_NPM) return ['dowser', name, ...parameters].join(' ');
  return [
    name === 'start' ? 'npm start' : `npm run ${name}`,
    ...(parameters.length > 0 ? ['--', ...parameters] : []),
  ].join(' ');
}
