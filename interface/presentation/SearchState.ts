import type { SearchRequest } from '../../ranker/index.js';
import type { Links, Query } from '../http/Links.js';
import type { Parameters } from '../http/Parameters.js';

const FIELD_PREFIX = 'field.';
const FOR_ONE_QUERY = ['q', 'page', 'correct', 'explain', 'group', 'fold', 'copiesOf', 'facets'];

/** All that the address of a search says, under the names that it has there. */
export type SearchFields = {
  q: string;
  site?: string;
  lang?: string;
  type?: string;
  after?: string;
  before?: string;
  sort?: SearchRequest['sort'];
  mode?: SearchRequest['mode'];
  label?: string;
  [field: `field.${string}`]: string | undefined;
  fold?: boolean;
  copiesOf?: string;
  page?: number;
  size?: number;
  group?: boolean;
  correct?: boolean;
  explain?: boolean;
  facets?: boolean;
};

/** One state of a search, which can name the address of each state next to it. */
export class SearchState {
  readonly fields: SearchFields;

  constructor(
    parameters: Parameters,
    private readonly links: Links,
  ) {
    this.fields = {
      q: parameters.text('q') ?? '',
      site: parameters.text('site'),
      lang: parameters.text('lang'),
      type: parameters.text('type'),
      after: parameters.text('after'),
      before: parameters.text('before'),
      sort: parameters.text('sort')?.toLowerCase() as SearchFields['sort'],
      mode: parameters.text('mode')?.toLowerCase() as SearchFields['mode'],
      label: parameters.text('label'),
      ...parameters.textsUnder(FIELD_PREFIX),
      fold: parameters.flag('fold'),
      copiesOf: parameters.text('copiesOf'),
      page: parameters.wholeNumber('page'),
      size: parameters.wholeNumber('size'),
      group: parameters.flag('group'),
      correct: parameters.flag('correct'),
      explain: parameters.flag('explain'),
      facets: parameters.flag('facets'),
    };
  }

  request(changes: Partial<SearchFields> = {}): SearchRequest {
    const { q: query, lang: language, ...rest } = { ...this.fields, ...changes };
    const fields = Object.entries(rest).flatMap(([name, value]) =>
      name.startsWith(FIELD_PREFIX) && value ? [[name.slice(FIELD_PREFIX.length), String(value)] as const] : [],
    );
    return { query, language, ...rest, fields: Object.fromEntries(fields) };
  }

  /** The filters and choices that hold for the next query too. */
  lastingFields(): [name: string, value: string][] {
    const given = Object.entries(this.fields).filter(
      ([name, value]) => value !== undefined && !FOR_ONE_QUERY.includes(name),
    );
    return given.map(([name, value]) => [name, String(value)]);
  }

  /** The address of a page that can lead back to this very state. */
  linkTo(path: string, more: Query = {}): string {
    return this.links.to(path, { ...more, ...this.fields });
  }

  /** Any change leads back to the first page, unless it names another. */
  linkWith(changes: Partial<SearchFields>): string {
    const page = changes.page === 1 ? undefined : changes.page;
    return this.links.to('/searchPage.html', { ...this.fields, ...changes, page });
  }
}
