import { calendarDay } from '../../common/index.js';
import type { Match } from '../retrieval/SearchIndex.js';

const PERIOD = /^(\d{4})(?:[-/.](\d\d?)(?:[-/.](\d\d?))?)?$/;

/**
 * Reads `2025`, `2025-06` or `2025-06-01`, each of which stands for its first moment. So `after:2025 before:2026` is
 * the year 2025. A page without a date passes neither. Undefined for any other text.
 */
export function dateMatch(side: 'after' | 'before', text: string): Match | undefined {
  const [, year, month = '1', day = '1'] = PERIOD.exec(text.trim()) ?? [];
  const start = calendarDay(Number(year), Number(month), Number(day));
  if (start === undefined) return undefined;
  return { kind: 'range', name: 'date', ...(side === 'after' ? { from: start } : { below: start }) };
}
