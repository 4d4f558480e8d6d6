import { isoDay } from '../../document/writtenDates.js';
import type { FieldSource, KeywordField, NumberField } from '../Field.js';

const HOUR_MS = 3_600_000;
/** Dates are by the writer's clock, which is up to this far from UTC. */
const MAX_OFFSET_MS = 14 * HOUR_MS;

/** A day after the fetch is that of an event. The very time of the fetch, in any time zone, is the server's clock. */
function believable(time: number | undefined, fetchedAt: number): number | undefined {
  if (time === undefined || time > fetchedAt + MAX_OFFSET_MS) return undefined;
  if (time < fetchedAt - MAX_OFFSET_MS || time % (24 * HOUR_MS) === 0) return time;
  const precision = time % 60_000 === 0 ? 60_000 : 0;
  const slack = 10_000;
  return (fetchedAt - time + MAX_OFFSET_MS + slack) % HOUR_MS < precision + 2 * slack ? undefined : time;
}

/** A listing shows the dates of its entries, and a sitemap gives it that of the newest. None is its own. */
const isUndated = ({ role }: FieldSource): boolean => role === 'listing';

function modifiedOf(source: FieldSource): number | undefined {
  if (isUndated(source)) return undefined;
  const { header, document } = source;
  const modified = believable(document.modified, header.fetchedAt);
  return modified !== undefined && modified >= (document.date ?? modified) ? modified : undefined;
}

function dateOf(source: FieldSource): number | undefined {
  if (isUndated(source)) return undefined;
  return believable(source.document.date ?? source.header.feedDate, source.header.fetchedAt) ?? modifiedOf(source);
}

/** Of publication. A page that tells only when it was changed, as in a wiki, has that date. */
export const dateField: NumberField = { kind: 'date', name: 'date', value: dateOf };

export const modifiedField: NumberField = { kind: 'date', name: 'modified', value: modifiedOf };

/** Such as `2025-06`, to count results by. */
export const monthField: KeywordField = {
  kind: 'keyword',
  name: 'month',
  values(source) {
    const date = dateOf(source);
    return date === undefined ? undefined : [isoDay(date).slice(0, 7)];
  },
};
