import { exactTerm, filterTerm, foldWord } from '../../common/index.js';
import {
  documentId,
  escapeTerm,
  filterField,
  type PageIndex,
  PARTS_MARK,
  pathTerm,
  placedTerm,
  type Span,
  type Zone,
} from '../../indexer/index.js';
import type { Match } from '../retrieval/SearchIndex.js';
import { GROUP_FIELD } from './countMatches.js';
import { explained, GRACE_MS } from './OpenSearchSession.js';
import {
  anyRule,
  every,
  filteredRule,
  intervals,
  none,
  type Query,
  sequenceRule,
  type Rule,
  some,
  termRule,
  wordRule,
} from './queries.js';
import type { Statistics } from './Statistics.js';

const MAX_HOPS = 32;
/** Definitions and emphasis only repeat these. A phrase must be in what the page says, and its URL is not that. */
const PHRASE_SPANS: Span[] = ['title', 'description', 'headings', 'body'];
/** More words than this that stand side by side are taken to be in order, which spares many clauses. */
const MOST_ORDERED_WORDS = 4;

/** Turns a query tree into a filter of OpenSearch. It finds the same pages as the embedded MatchCompiler. */
export class MatchTranslator {
  constructor(
    private readonly index: PageIndex,
    private readonly statistics: Statistics,
    private readonly withBoilerplate: boolean,
  ) {}

  /** Only a page's own content can exclude it: neither a menu nor what other pages call it. */
  async translate(match: Match, isNegated = false): Promise<Query> {
    const field = 'field' in match ? match.field : undefined;
    const own: Zone[] = this.withBoilerplate && !isNegated && !field ? ['text', 'boilerplate'] : ['text'];
    const everywhere: Zone[] = isNegated ? own : [...own, 'links'];
    const spans = (...others: Span[]): Span[] =>
      field ? [field] : [...PHRASE_SPANS, ...others, ...own.filter((zone) => zone === 'boilerplate')];
    const { termFields } = this.statistics;
    switch (match.kind) {
      case 'word':
        return termFields.anyTerm(this.statistics.looseTerms(match.word), everywhere);
      case 'prefix': {
        const start = exactTerm(match.form);
        return field ? { prefix: { [`placed.${field}`]: escapeTerm(start) } } : termFields.prefix(start, everywhere);
      }
      case 'phrase': {
        const text = match.forms.map((form) => placedTerm(exactTerm(form))).join(' ');
        return some(spans().map((span) => ({ match_phrase: { [`placed.${span}`]: text } })));
      }
      case 'sequence':
        return this.sequence(match.words, own, spans('url'), isNegated);
      case 'site':
        return every(
          { term: { [filterField('host')]: filterTerm(match.host) } },
          ...(match.path === '' ? [] : [{ term: { paths: pathTerm(match.path) } }]),
        );
      case 'keyword':
        return { term: { [filterField(match.name)]: filterTerm(match.filter) } };
      case 'range':
        return { range: { [match.name]: { gte: match.from, lt: match.below } } };
      case 'address':
        return { wildcard: { addresses: addressWildcard(match.pattern) } };
      case 'groups':
        return { terms: { [GROUP_FIELD]: match.groups } };
      case 'page':
        return { ids: { values: [await this.endOfAliases(documentId(match.key))] } };
      case 'pages':
        return { ids: { values: match.keys.map(documentId) } };
      case 'all':
        return every(...(await this.translateEach(match.of, isNegated)));
      case 'any':
        return termFields.someOf(await this.translateEach(match.of, isNegated));
      case 'not':
        return none(await this.translate(match.of, isNegated || !match.isComplement));
    }
  }

  private translateEach(parts: Match[], isNegated: boolean): Promise<Query[]> {
    return Promise.all(parts.map((part) => this.translate(part, isNegated)));
  }

  private sequence(words: string[], zones: Zone[], spans: Span[], isNegated: boolean): Query {
    const groups = words.map((word) => this.statistics.looseTerms(word));
    // Positions know no languages, so each word must also be there in the page's own.
    const eachWord = groups.map((terms) => this.statistics.termFields.anyTerm(terms, zones));
    const rules = groups.map(wordRule);
    const inSpan = (span: Span): Query =>
      isNegated
        ? intervals(span, wholeWordsRule(words, rules))
        : every(...sharingRules(rules).map((rule) => intervals(span, rule)));
    return every(...eachWord, some(spans.map(inSpan)));
  }

  private async endOfAliases(start: string): Promise<string> {
    let id = start;
    for (let hops = 0; hops < MAX_HOPS; hops++) {
      const { fields } = await this.index
        .call<{ fields?: { target?: string[] } }>(`_doc/${id}?stored_fields=target&realtime=false`, {
          timeoutMs: GRACE_MS,
        })
        .catch((error: Error) => Promise.reject(explained(error)));
      if (!fields?.target) break;
      id = fields.target[0];
    }
    return id;
  }
}

/** Matches what UrlPattern does. Every slash after the scheme's is in the path or the query. */
function addressWildcard(pattern: string): string {
  const text = pattern.toLowerCase().replace(/[?\\]/g, '\\$&');
  return `${text.startsWith('/') ? '*://*' : '*'}${text.endsWith('$') ? text.slice(0, -1) : `${text}*`}`;
}

/** Each word follows the one before, or shares its position, as the parts of an identifier do. All must hold. */
function sharingRules(rules: Rule[]): Rule[] {
  if (rules.length === 1) return rules;
  const pairs = rules
    .slice(1)
    .map((rule, at) => anyRule([sequenceRule([rules[at], rule]), filteredRule(rules[at], 'containing', rule)]));
  if (rules.length === 2) return pairs;
  return [sequenceRule(rules, 0, false), ...(rules.length <= MOST_ORDERED_WORDS ? pairs : [])];
}

/** The words in a row, and none as a mere part of an identifier. */
function wholeWordsRule(words: string[], rules: Rule[]): Rule {
  const wholes = rules.map((rule, at) =>
    anyRule([wordRule([exactTerm(foldWord(words[at]))]), filteredRule(rule, 'not_overlapping', termRule(PARTS_MARK))]),
  );
  return wholes.length === 1 ? wholes[0] : sequenceRule(wholes);
}
