import { readCustomValue } from '../../common/index.js';
import type { IndexQuery, Match } from '../retrieval/SearchIndex.js';
import type { Weights } from '../scoring/weights.js';
import { allOf, anyOf, exclusionMatch, isPlain, itemMatch, partialMatch, unitMatch, unitsOf } from './itemMatches.js';
import { type Item, type QueryParts, type QueryWord, wordsOf } from './parseQuery.js';
import { isSentence } from './queryLength.js';
import { stopWordTest } from './stopWords.js';
import type { Synonyms } from './Synonyms.js';
import { WordList } from './WordList.js';

export interface Relaxation {
  /** Pages may lack plain words. Phrases, operators and exclusions still hold. */
  isPartial: boolean;
  /** Ideographs that may stand in for a run that they are part of. */
  headCharacters?: ReadonlySet<string>;
  withBoilerplate: boolean;
}

/** One thing that the query asks for. */
interface Requirement {
  label: string;
  whole: Match;
  /** What a page that lacks the whole may have instead. Absent if the whole is needed. */
  instead?: Match;
}

/** Turns a parsed query into the tree and the weighted words that the search seam takes. */
export class QueryPlanner {
  constructor(
    private readonly synonyms: Synonyms,
    private readonly weights: Weights['query'],
  ) {}

  plan(query: QueryParts, relaxation: Relaxation): IndexQuery {
    const { isPartial, withBoilerplate } = relaxation;
    const clauses = query.clauses.filter((clause) => !isFilter(clause));
    const list = new WordList(this.weights, isPartial, stopWordTest(clauses.flat()));
    const requirements = this.requirementsOf(clauses, list, relaxation);

    const loose = requirements.filter(({ instead }) => instead);
    const firm = requirements.filter(({ instead }) => !instead).map(({ whole }) => whole);
    const lesser = loose.flatMap(({ instead }) => instead ?? []);
    const needed = !isPartial ? [...firm, ...lesser] : firm.length > 0 || lesser.length === 0 ? firm : [anyOf(lesser)];
    const isName = clauses.every((clause) => clause.length === 1);
    return {
      match: query.clauses.length === 0 ? anyOf([]) : allOf([...needed, ...restrictionsOf(query)]),
      words: list.words,
      unscored: list.unscored,
      neighbours: list.neighbours,
      name: isName ? clauses.flatMap(([{ words }]) => words.map(({ form }) => form)) : [],
      optional: loose.map(({ label, whole }) => ({ label, match: whole })),
      isSentence: isSentence(query),
      isMessage: clauses.some(([item]) => item.isValue),
      withBoilerplate,
    };
  }

  private requirementsOf(clauses: Item[][], list: WordList, relaxation: Relaxation): Requirement[] {
    const { isPartial } = relaxation;
    const plainItems = clauses.map(([item, other]) => (other ? undefined : wholeWords(item)));
    const requirements: Requirement[] = [];
    const synonyms: Item[] = [];
    for (let at = 0; at < clauses.length; at++) {
      const clause = clauses[at];
      const synonym = this.synonyms.at(plainItems, at) ?? closedSpelling(plainItems[at]);
      if (synonym) {
        const items = clauses.slice(at, at + synonym.length).flat();
        at += synonym.length - 1;
        for (const item of items) list.addItem(item);
        synonyms.push(...synonym.alternatives);
        const whole = anyOf([allOf(items.map(itemMatch)), ...synonym.alternatives.map(synonymMatch)]);
        const words = items.flatMap((item) => plainRequirements(item, relaxation, list.isIgnored));
        const instead = isPartial ? anyOf([whole, ...words.flatMap(({ instead }) => instead ?? [])]) : undefined;
        requirements.push({ label: items.map(({ text }) => text).join(' '), whole, instead });
      } else if (clause.length === 1 && isPlain(clause[0]) && !clause[0].isRequired) {
        list.addItem(clause[0]);
        requirements.push(...plainRequirements(clause[0], relaxation, list.isIgnored));
      } else {
        for (const item of clause) {
          if (clause.length > 1) list.endSequence();
          list.addItem(item);
        }
        const alternatives = clause.flatMap((item) => this.synonyms.at([wholeWords(item)], 0)?.alternatives ?? []);
        synonyms.push(...alternatives);
        const whole = anyOf([...clause.map(itemMatch), ...alternatives.map(synonymMatch)]);
        const mayLack = isPartial && clause.every((item) => isPlain(item) && !item.isRequired);
        requirements.push({
          label: clause.map(({ text }) => text).join(' OR '),
          whole,
          instead: mayLack ? whole : undefined,
        });
      }
    }
    for (const item of synonyms) {
      list.endSequence();
      list.addItem(item, this.weights.synonym / Math.sqrt(item.words.length));
    }
    if (requirements.length === 1) return requirements;
    return [...new Map(requirements.map((requirement) => [JSON.stringify(requirement.whole), requirement])).values()];
  }
}

function plainRequirements(
  item: Item,
  { isPartial, headCharacters }: Relaxation,
  isIgnored: (word: QueryWord) => boolean,
): Requirement[] {
  const units = unitsOf(item).filter((unit) => !unit.every(isIgnored));
  return units.map((unit) => {
    const requirement = { label: unit.map(({ text }) => text).join(''), whole: unitMatch(item, unit) };
    if (isPartial)
      return {
        ...requirement,
        instead: partialMatch(
          item,
          unit.filter((word) => !isIgnored(word)),
        ),
      };
    const heads = unit.filter(({ form }) => headCharacters?.has(form)).map((word) => unitMatch(item, [word]));
    return heads.length > 0 ? { ...requirement, instead: anyOf([requirement.whole, ...heads]) } : requirement;
  });
}

/** `e-mail` is also written `email`. */
function closedSpelling(item?: Item): ReturnType<Synonyms['at']> {
  if (item?.words.length !== 2 || !/^\P{L}*\p{L}+-[\p{L}\d]+\P{L}*$/u.test(item.text)) return undefined;
  const text = item.words.map((word) => word.text).join('');
  return { length: 1, alternatives: [{ text, words: wordsOf(text) }] };
}

const wholeWords = (item: Item): Item | undefined => (isPlain(item) && !item.isPrefix ? item : undefined);

const isFilter = (clause: Item[]): boolean => clause.every(({ filter }) => filter);

function synonymMatch(item: Item): Match {
  return unitsOf(item).length > 1 ? { kind: 'sequence', words: item.words.map(({ text }) => text) } : itemMatch(item);
}

/** The filters and exclusions. Several filters on one field mean any of them, but a period needs both its ends. */
export function restrictionsOf({ clauses, excluded }: QueryParts): Match[] {
  if (excluded.length === 0 && !clauses.some(isFilter)) return [];
  const filters = clauses.filter(isFilter).flat().map(itemMatch);
  return [
    ...[...new Set(filters.map(fieldOf))].map((field) => anyOf(filters.filter((filter) => fieldOf(filter) === field))),
    ...excluded.map((item): Match => ({ kind: 'not', of: exclusionMatch(item) })),
  ];
}

function fieldOf(filter: Match): string {
  if (filter.kind === 'any') return fieldOf(filter.of[0]);
  if (filter.kind === 'range') return `${filter.name} ${'from' in filter ? 'from' : 'below'}`;
  if (filter.kind !== 'keyword') return filter.kind;
  return filter.name + (filter.name === 'custom' ? readCustomValue(filter.filter)[0] : '');
}
