import type { IndexQuery, Match } from '../SearchIndex.js';
import type { Weights } from '../weights.js';
import { allOf, anyOf, isPlain, itemMatch, partialMatch, unitMatch, unitsOf } from './itemMatches.js';
import type { Item, ParsedQuery, QueryWord } from './parseQuery.js';
import { STOP_WORDS } from './stopWords.js';
import type { Synonyms } from './Synonyms.js';
import { WordList } from './WordList.js';

/** A query with this many plain words reads as a sentence. */
const SENTENCE_WORDS = 5;
/** A word of an unspaced script has about this many characters. */
const CHARACTERS_PER_WORD = 2;

export interface Leniency {
  /** Pages may lack plain words. Phrases, operators and exclusions still hold. */
  isPartial: boolean;
  withFurniture: boolean;
}

/** One thing that the query asks for. */
interface Demand {
  label: string;
  whole: Match;
  /** Absent if it may never be loosened. */
  partial?: Match;
}

export function isSentence({ clauses }: ParsedQuery): boolean {
  const items = clauses.map(([first]) => first).filter(isPlain);
  const lengthOf = ({ words }: Item): number =>
    Math.max(1, words.filter(({ isUnspaced }) => isUnspaced).length / CHARACTERS_PER_WORD);
  return items.reduce((sum, item) => sum + lengthOf(item), 0) >= SENTENCE_WORDS;
}

/** Turns a parsed query into the tree and the weighted words that the search seam takes. */
export class QueryPlanner {
  constructor(
    private readonly synonyms: Synonyms,
    private readonly weights: Weights['query'],
  ) {}

  plan(query: ParsedQuery, { isPartial, withFurniture }: Leniency): IndexQuery {
    const clauses = query.clauses.filter((clause) => !isFilter(clause));
    const isStopWord = ({ form }: QueryWord): boolean => STOP_WORDS.has(form);
    const dropsStopWords = isPartial && clauses.flat().some((item) => !item.words.every(isStopWord));
    const isIgnored = (word: QueryWord): boolean => dropsStopWords && isStopWord(word);
    const list = new WordList(this.weights, isIgnored);
    const demands = this.demandsOf(clauses, list, isIgnored);

    const loose = isPartial ? demands.filter(({ partial }) => partial) : [];
    const firm = demands.filter((demand) => !loose.includes(demand)).map(({ whole }) => whole);
    const needed =
      firm.length > 0 || loose.length === 0 ? firm : [anyOf(loose.flatMap(({ partial }) => partial ?? []))];
    const isEmpty = query.clauses.length === 0;
    return {
      match: isEmpty ? anyOf([]) : allOf([...needed, ...restrictionsOf(query)]),
      words: list.words,
      neighbours: list.neighbours,
      optional: loose.map(({ label, whole }) => ({ label, match: whole })),
      withFurniture,
    };
  }

  private demandsOf(clauses: Item[][], list: WordList, isIgnored: (word: QueryWord) => boolean): Demand[] {
    const plainItems = clauses.map(([item, other]) => (!other && isPlain(item) && !item.isPrefix ? item : undefined));
    const demands = new Map<string, Demand>();
    const demand = (label: string, whole: Match, partial?: Match): void => {
      demands.set(JSON.stringify(whole), { label, whole, partial });
    };
    const standIns: Item[] = [];
    for (let at = 0; at < clauses.length; at++) {
      const clause = clauses[at];
      const synonym = this.synonyms.at(plainItems, at);
      if (synonym) {
        const items = clauses.slice(at, (at += synonym.length - 1) + 1).flat();
        for (const item of items) list.addItem(item);
        standIns.push(...synonym.alternatives);
        const whole = anyOf([allOf(items.map(itemMatch)), ...synonym.alternatives.map(synonymMatch)]);
        demand(items.map(({ text }) => text).join(' '), whole, anyOf([whole, ...items.map(itemMatch)]));
      } else if (clause.length === 1 && isPlain(clause[0])) {
        list.addItem(clause[0]);
        for (const unit of unitsOf(clause[0]).filter(([word]) => !isIgnored(word))) {
          demand(unit.map(({ text }) => text).join(''), unitMatch(clause[0], unit), partialMatch(clause[0], unit));
        }
      } else {
        for (const item of clause) {
          if (clause.length > 1) list.endRow();
          list.addItem(item);
        }
        const whole = anyOf(clause.map(itemMatch));
        demand(clause.map(({ text }) => text).join(' OR '), whole, clause.every(isPlain) ? whole : undefined);
      }
    }
    for (const item of standIns) {
      list.endRow();
      list.addItem(item, this.weights.synonym / Math.sqrt(item.words.length));
    }
    return [...demands.values()];
  }
}

const isFilter = (clause: Item[]): boolean => clause.every(({ filter }) => filter);

function synonymMatch(item: Item): Match {
  return unitsOf(item).length > 1 ? { kind: 'sequence', words: item.words.map(({ text }) => text) } : itemMatch(item);
}

/** The filters and exclusions. A page has one site and one language, so naming several means any of them. */
export function restrictionsOf({ clauses, excluded }: ParsedQuery): Match[] {
  const filters = clauses.filter(isFilter).flat().map(itemMatch);
  const byKind = ['site', 'language'].map((kind) => filters.filter((filter) => filter.kind === kind));
  return [
    ...byKind.filter((same) => same.length > 0).map(anyOf),
    ...excluded.map((item): Match => ({ kind: 'not', of: itemMatch(item) })),
  ];
}
