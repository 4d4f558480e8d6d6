import QuickLRU from 'quick-lru';
import { foldCase, looseTerms } from '../../common/index.js';
import { TERMS_FIELD } from '../../indexer/index.js';
import type { OpenSearchSession, Buckets } from './OpenSearchSession.js';
import { OLD_TERMS_FIELD, TermFields } from './TermFields.js';
import { countLeaves, type Query, visiblePages } from './queries.js';

const REMEMBERED_COUNTS = 20_000;
const LEAVES_AT_ONCE = 500;

type Size = { pages: number; hosts: number };
type SizeReply = { doc_count: number; hosts: { value: number } };

/** The figures of the whole index that queries depend on, as they were a moment ago. */
export class Statistics {
  private readonly counts = new QuickLRU<string, number>({ maxSize: REMEMBERED_COUNTS });

  private constructor(
    readonly all: Size,
    readonly open: Size,
    /** The stemmers that the Latin words of some page went through. */
    private readonly latinLanguages: string[],
    /** Of its pages, without subtags. */
    readonly languages: string[],
    readonly termFields: TermFields,
  ) {}

  static async read(session: OpenSearchSession): Promise<Statistics> {
    const size = (seesPrivate: boolean): object => ({
      filter: visiblePages(seesPrivate),
      aggs: { hosts: { cardinality: { field: 'host' } } },
    });
    const aggs = {
      all: size(true),
      open: size(false),
      stemmers: { terms: { field: 'stemmer', size: 100 } },
      languages: { terms: { field: 'language', size: 200 } },
      old: { filter: { exists: { field: OLD_TERMS_FIELD } } },
      current: { filter: { exists: { field: TERMS_FIELD } } },
    };
    type Found = Record<'all' | 'open', SizeReply> &
      Record<'stemmers' | 'languages', Buckets<string>> &
      Record<'old' | 'current', { doc_count: number }>;
    const { all, open, stemmers, languages, old, current } = (await session.send<Found>({ aggs })).aggregations;
    const sizeOf = (reply: SizeReply): Size => ({ pages: reply.doc_count, hosts: reply.hosts.value });
    return new Statistics(
      sizeOf(all),
      sizeOf(open),
      [...new Set(['en', ...stemmers.buckets.map(({ key }) => key)])].sort(),
      languages.buckets.map(({ key }) => key),
      new TermFields(old.doc_count > 0, current.doc_count > 0),
    );
  }

  /** The word's stem in every language of the index, so that the searcher need not name one. */
  looseTerms(word: string): string[] {
    return [...new Set(this.latinLanguages.flatMap((language) => looseTerms(foldCase(word), language)))];
  }

  /** For each filter, how many pages that may be seen it finds. */
  async countPages(session: OpenSearchSession, filters: Query[]): Promise<number[]> {
    const names = filters.map((filter) => JSON.stringify([session.access.seesPrivate, filter]));
    const found = new Map(names.map((name) => [name, this.counts.get(name)]));
    const unknown = [
      ...new Map(names.flatMap((name, at) => (found.get(name) === undefined ? [[name, filters[at]] as const] : []))),
    ];
    while (unknown.length > 0) {
      let leaves = 0;
      const fitting = unknown.filter(([, filter]) => (leaves += countLeaves(filter)) <= LEAVES_AT_ONCE).length;
      const some = unknown.splice(0, Math.max(1, fitting));
      const list = some.map(([, filter]) => filter);
      const body = {
        query: session.visible({ bool: { should: list } }),
        aggs: { each: { filters: { filters: list } } },
      };
      const reply = await session.search<{ each: { buckets: { doc_count: number }[] } } | undefined>(body);
      some.forEach(([name], at) => {
        const count = reply.aggregations?.each.buckets[at].doc_count ?? 0;
        found.set(name, count);
        // What a spent budget cut short must not be taken for the whole by a later request.
        if (!reply.timed_out) this.counts.set(name, count);
      });
    }
    return names.map((name) => found.get(name) as number);
  }
}
