import type { FacetCount, SearchResponse } from '../../ranker/index.js';
import * as format from './format.js';
import type { SearchFields, SearchState } from './SearchState.js';

const MAX_CHOICES = 40;
const RECENT_MONTHS = [3, 12];
/** A page may declare a language that is no tag, and so cannot be asked for. */
const LANGUAGE_TAG = /^[a-z]{2,3}(?:-[a-z\d]{2,8}){0,3}$/;

/** The keyword fields that the menus need beside the facets. */
export const COUNTED_FIELDS = ['type', 'month'];

export type Counts = Pick<SearchResponse, 'facets' | 'counts' | 'total'>;

export interface Choice {
  label: string;
  /** What it changes in the address. */
  sets: Partial<SearchFields>;
  count?: number;
}

/** One way to narrow a search. */
export interface Filter {
  name: string;
  /** The choice that turns it off. */
  any: Choice;
  /** What is chosen, if anything is. */
  chosen?: Choice;
  choicesIn(counts: Counts): Choice[];
}

export interface Menu {
  /** What it says while closed. */
  label: string;
  isActive: boolean;
  choices: { label: string; href: string; count?: number; isCurrent: boolean }[];
}

/** Those of the owner's fields are known only from the address and from `counts`. */
export function filtersOf({ fields }: SearchState, counts?: Counts): Filter[] {
  const named = Object.keys(fields).flatMap((key) => /^field\.(.+)/s.exec(key)?.[1] ?? []);
  const ownFields = [...new Set([...named, ...Object.keys(counts?.facets?.fields ?? {})])].sort();
  const byValue = (
    name: keyof SearchFields,
    anyLabel: string,
    countsIn: (counts: Counts) => (FacetCount & { name?: string })[] | undefined,
    labelOf = (value: string): string => value,
  ): Filter => {
    const choiceOf = (value: string): Choice => ({ label: labelOf(value), sets: { [name]: value } });
    return {
      name,
      any: { label: anyLabel, sets: { [name]: undefined } },
      chosen: fields[name] === undefined ? undefined : choiceOf(String(fields[name])),
      choicesIn: (each) =>
        (countsIn(each) ?? []).map(({ value, count, name: label = labelOf(value) }) => ({
          ...choiceOf(value),
          label,
          count,
        })),
    };
  };
  return [
    byValue('site', 'All sites', ({ facets }) => facets?.hosts),
    byValue('type', 'All types', (each) => each.counts?.type, format.typeName),
    dateFilter(fields),
    byValue(
      'lang',
      'All languages',
      ({ facets }) => facets?.languages.filter(({ value }) => LANGUAGE_TAG.test(value)),
      format.languageName,
    ),
    byValue('label', 'All labels', ({ facets }) => facets?.labels),
    ...ownFields.map((name) =>
      byValue(
        `field.${name}`,
        `Any ${name}`,
        ({ facets }) => Object.entries(facets?.fields ?? {}).find(([field]) => field === name)?.[1],
      ),
    ),
  ];
}

/** `counts` are of the search without this filter. Undefined when no choice would change the results. */
export function menuOf(filter: Filter, counts: Counts, state: SearchState): Menu | undefined {
  const { any, chosen } = filter;
  const offered = filter.choicesIn(counts);
  // One choice narrows the results only where some pages have no value at all.
  const mayLackValue = filter.name !== 'site' && filter.name !== 'type' && filter.name !== 'lang';
  const narrows = mayLackValue ? offered.some(({ count = 0 }) => count < counts.total) : offered.length > 1;
  if (!chosen && !narrows) return undefined;
  const isChosen = ({ sets }: Choice): boolean => keyOf(sets) === keyOf((chosen ?? any).sets);
  const listed = [any, ...offered.filter((choice, at) => at < MAX_CHOICES || isChosen(choice))];
  if (chosen && !listed.some(isChosen)) listed.splice(1, 0, chosen);
  return {
    label: (listed.find(isChosen) ?? any).label,
    isActive: chosen !== undefined,
    choices: listed.map((choice) => ({
      label: choice.label,
      href: state.linkWith(choice.sets),
      count: choice.count,
      isCurrent: isChosen(choice),
    })),
  };
}

export function sortMenu(state: SearchState): Menu {
  const isActive = state.fields.sort === 'date';
  const choices = [
    { label: 'Best match', href: state.linkWith({ sort: undefined }), isCurrent: !isActive },
    { label: 'Newest first', href: state.linkWith({ sort: 'date' }), isCurrent: isActive },
  ];
  return { label: choices[Number(isActive)].label, isActive, choices };
}

const keyOf = (sets: Choice['sets']): string => JSON.stringify(sets).toLowerCase();

function dateFilter({ after, before }: SearchFields): Filter {
  const ends = [after && `from ${after}`, before && `before ${before}`].filter(Boolean).join(', ');
  return {
    name: 'date',
    any: { label: 'Any time', sets: { after: undefined, before: undefined } },
    chosen: ends === '' ? undefined : { label: `Dated ${ends}`, sets: { after, before } },
    choicesIn: ({ counts }) => periodsOf(counts?.month ?? [], new Date()),
  };
}

/** This month and the last few, where each adds results, and then each year. */
function periodsOf(months: FacetCount[], now: Date): Choice[] {
  const period = (label: string, after: string, before?: string): Choice => {
    const within = months.filter(({ value }) => value >= after && (before === undefined || value < before));
    return { label, sets: { after, before }, count: within.reduce((sum, { count }) => sum + count, 0) };
  };
  const recent = [1, ...RECENT_MONTHS].map((length) => {
    const first = new Date(Date.UTC(now.getUTCFullYear(), now.getUTCMonth() - length + 1));
    return period(length === 1 ? 'This month' : `Last ${length} months`, first.toISOString().slice(0, 7));
  });
  const years = [...new Set(months.map(({ value }) => value.slice(0, 4)))].sort().reverse();
  return [
    ...recent.filter(({ count }, at) => count !== (at === 0 ? 0 : recent[at - 1].count)),
    ...years.map((year) => period(year, year, String(Number(year) + 1))),
  ];
}
