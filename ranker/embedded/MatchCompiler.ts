import { hashText } from '../../common/index.js';
import { Field, FIELD_COUNT, type FieldName, siteTerm, type Zone } from '../../indexer/index.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { docsMatching } from './addressFilters.js';
import { BitmapMatcher, DocumentMatcher, GroupMatcher, KeywordMatcher, RangeMatcher } from './columnMatchers.js';
import { ordinalsPassing } from './keywordFilters.js';
import {
  AllMatcher,
  AnyMatcher,
  EVERYTHING,
  type Matcher,
  NOTHING,
  NotMatcher,
  PhraseMatcher,
  WordMatcher,
} from './matchers.js';
import type { SegmentTerms } from './SegmentTerms.js';
import type { TermGroup } from './TermFinder.js';
import type { TermSet } from './TermSet.js';
import { wholeForms } from './wholeForms.js';

const ALL_FIELDS = (1 << FIELD_COUNT) - 1;
/** A phrase must be in what the page says, and its URL is not that. */
const PHRASE_FIELDS = ALL_FIELDS & ~(1 << Field.url);

/** Turns a query tree into matchers for one segment. */
export class MatchCompiler {
  /** The phrases and sequences that were looked for in the content, by which a snippet is placed. */
  readonly phrases: PhraseMatcher[] = [];
  readonly prefixes = new Map<string, TermGroup>();

  constructor(
    private readonly terms: SegmentTerms,
    private readonly withBoilerplate: boolean,
  ) {}

  /** Only a page's own content can exclude it: neither a menu nor what other pages call it. */
  compile(match: Match, isNegated = false): Matcher {
    const { terms, withBoilerplate } = this;
    const { finder } = terms;
    const own: Zone[] =
      withBoilerplate && !isNegated && !('field' in match && match.field) ? ['text', 'boilerplate'] : ['text'];
    const everywhere: Zone[] = isNegated ? own : [...own, 'links'];
    switch (match.kind) {
      case 'word':
        return this.word(finder.loose(match.word), everywhere);
      case 'prefix': {
        const group = finder.prefix(match.form, withBoilerplate, terms.budget);
        this.prefixes.set(match.form, group);
        return this.word(group, match.field ? own : everywhere, match.field);
      }
      case 'phrase': {
        const groups = match.forms.map((form) => finder.exact(form));
        return this.phrase(groups, own, maskOf(match.field) ?? PHRASE_FIELDS, 1);
      }
      case 'sequence': {
        const groups = match.words.map((word) => finder.loose(word));
        const fields = maskOf(match.field) ?? ALL_FIELDS;
        if (!isNegated) return this.phrase(groups, own, fields, 0);
        const wholes = match.words.map((word) => wholeForms(word, terms));
        return allOf([this.phrase(groups, own, fields, 1), this.phrase(wholes, own, fields, 1)]);
      }
      case 'site':
        return this.site(match.host, match.path);
      case 'keyword':
        return this.keyword(match.name, match.filter);
      case 'range':
        return new RangeMatcher(terms.segment.numbers(match.name), match.from, match.below);
      case 'address':
        return new BitmapMatcher(docsMatching(terms.segment, match.pattern));
      case 'groups': {
        const column = terms.segment.links?.duplicateGroups;
        return column ? new GroupMatcher(column, new Set(match.groups)) : NOTHING;
      }
      case 'page': {
        const address = terms.corpus.snapshot.find(match.key);
        return address?.segment === terms.segment ? new DocumentMatcher(address.doc) : NOTHING;
      }
      case 'pages': {
        const docs = match.keys.map((key) => terms.segment.find(hashText(key)));
        return anyOf(docs.flatMap((doc) => (doc < 0 ? [] : new DocumentMatcher(doc))));
      }
      case 'all':
        return allOf(match.of.map((part) => this.compile(part, isNegated)));
      case 'any':
        return anyOf(match.of.map((part) => this.compile(part, isNegated)));
      case 'not': {
        const excluded = this.compile(match.of, isNegated || !match.isComplement);
        return excluded === NOTHING ? EVERYTHING : new NotMatcher(excluded);
      }
    }
  }

  private word(group: TermGroup, zones: readonly Zone[], field?: FieldName): Matcher {
    const { terms } = this;
    const matchers: Matcher[] = [];
    for (const zone of zones) {
      const set = terms.open(group, zone);
      if (set) matchers.push(new WordMatcher(terms.kernel, set, maskOf(field)));
    }
    return anyOf(matchers);
  }

  private phrase(groups: TermGroup[], zones: readonly Zone[], fields: number, leastStep: 0 | 1): Matcher {
    const { terms } = this;
    return anyOf(
      zones.map((zone) => {
        const sets = groups.map((group) => terms.open(group, zone));
        if (sets.includes(undefined)) return NOTHING;
        const phrase = new PhraseMatcher(terms.kernel, sets as TermSet[], fields, leastStep);
        if (zone === 'text') this.phrases.push(phrase);
        return phrase;
      }),
    );
  }

  private site(host: string, path: string): Matcher {
    if (path === '') return this.keyword('host', host);
    const { segment, finder } = this.terms;
    const hosts = ordinalsPassing(segment, 'host', host).map((ordinal) => segment.hostNames[ordinal]);
    return anyOf(hosts.map((name) => this.word(finder.term(siteTerm(name, path)), ['text'])));
  }

  private keyword(field: string, filter: string): Matcher {
    const { segment } = this.terms;
    const ordinals = ordinalsPassing(segment, field, filter);
    return ordinals.length > 0 ? new KeywordMatcher(segment, field, ordinals) : NOTHING;
  }
}

function maskOf(field?: FieldName): number | undefined {
  return field && 1 << Field[field];
}

function allOf(parts: Matcher[]): Matcher {
  if (parts.includes(NOTHING)) return NOTHING;
  const needed = parts.filter((part) => part !== EVERYTHING);
  return needed.length === 1 ? needed[0] : new AllMatcher(needed);
}

function anyOf(parts: Matcher[]): Matcher {
  const possible = parts.filter((part) => part !== NOTHING);
  return possible.length > 1 ? new AnyMatcher(possible) : (possible[0] ?? NOTHING);
}
