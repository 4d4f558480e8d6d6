import { isDeepStrictEqual } from 'node:util';
import { hashText } from '../../common/index.js';
import { escapeTerm, TERMS_FIELD, type Zone, ZONE_MARKS } from '../../indexer/index.js';
import { best, feature, type Query, saturated, some } from './queries.js';

/** A document of format 1 or 2 lists its terms here, and has their frequencies as rank features in 16 other fields. */
export const OLD_TERMS_FIELD = 'terms';
const oldFeature = (marked: string): string => `frequencies.f${hashText(marked) % 16}.${marked}`;

const mark = (term: string, zone: Zone): string => ZONE_MARKS[zone] + escapeTerm(term);

/** Queries for the terms of pages. Until an upgraded index has been written again, they ask both kinds of document. */
export class TermFields {
  /** The fields in which some page has its terms. */
  readonly filled: string[];
  private readonly names: string[];

  constructor(
    private readonly hasOld: boolean,
    hasCurrent: boolean,
  ) {
    const old = hasOld ? [OLD_TERMS_FIELD] : [];
    this.names = [TERMS_FIELD, ...old];
    this.filled = hasCurrent ? this.names : old;
  }

  /** In a page's content. */
  term(term: string): Query {
    return this.inAny('term', mark(term, 'text'));
  }

  anyTerm(terms: readonly string[], zones: readonly Zone[]): Query {
    return this.inAny(
      'terms',
      zones.flatMap((zone) => terms.map((term) => mark(term, zone))),
    );
  }

  prefix(start: string, zones: readonly Zone[]): Query {
    return some(zones.map((zone) => this.inAny('prefix', mark(start, zone))));
  }

  /** For escaped terms of a page's content. */
  regexp(pattern: string): Query {
    return this.inAny('regexp', pattern);
  }

  /** Like `some`, but the parts that `anyTerm` made become one, however many they are. */
  someOf(parts: Query[]): Query {
    const termsOf = (part: Query): string[] | undefined => {
      const [first] = (this.hasOld && (part.bool as { should?: Query[] } | undefined)?.should) || [part];
      const terms = (first.terms as Partial<Record<string, string[]>> | undefined)?.[TERMS_FIELD];
      return terms && isDeepStrictEqual(part, this.inAny('terms', terms)) ? terms : undefined;
    };
    const terms = parts.flatMap((part) => termsOf(part) ?? []);
    return some([...(terms.length > 0 ? [this.inAny('terms', terms)] : []), ...parts.filter((part) => !termsOf(part))]);
  }

  /** Scores `weight · saturate(frequency, k1)` for the most frequent of the terms. */
  score(terms: readonly string[], { zone, weight, k1 }: { zone: Zone; weight: number; k1: number }): Query {
    const marked = terms.map((term) => mark(term, zone));
    return best([
      saturated(best(marked.map((term) => ({ term: { [TERMS_FIELD]: term } }))), weight, k1),
      ...(this.hasOld ? marked.map((term) => feature(oldFeature(term), weight, k1)) : []),
    ]);
  }

  private inAny(kind: string, value: unknown): Query {
    return some(this.names.map((name) => ({ [kind]: { [name]: value } })));
  }
}
