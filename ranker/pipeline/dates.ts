import { isoDay } from '../../common/index.js';
import type { IndexedPage, Sort } from '../retrieval/SearchIndex.js';
import type { PageDates, SearchRequest } from './api.js';

export const NEWEST_FIRST: Sort = { field: 'date', descending: true };

/** Undefined where results are ordered by their scores. */
export const sortOf = ({ sort }: SearchRequest): Sort | undefined => (sort === 'date' ? NEWEST_FIRST : undefined);

/** Only days are told, since a page's time of day is by a clock of unknown zone. */
export function datesOf({ fields }: IndexedPage): PageDates {
  const { date, modified } = fields.numbers;
  return {
    date: date === undefined ? undefined : isoDay(date),
    modified: modified === undefined ? undefined : isoDay(modified),
  };
}
