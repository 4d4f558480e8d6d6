import { foldWord } from '../../common/index.js';
import { nameTerm, type Zone } from '../../indexer/index.js';
import { idf } from './FieldModel.js';
import type { IndexQuery } from '../retrieval/SearchIndex.js';
import type { Weights } from './weights.js';

/** Gives the group of terms that stands for a word in one index. The same terms are the same group. */
export interface GroupFinder<Group> {
  loose(word: string): Group;
  exact(form: string): Group;
  prefix(form: string): Group;
  term(term: string): Group;
  /** Of those that may be seen. Counting private pages would let a score tell which words they have. */
  pagesWith(group: Group): number;
  allPages: number;
}

/** Adds `weight · saturate(frequency, k1)`. */
export interface WordClause<Group> {
  /** Its number in the query's words; none for the query as a whole. */
  word?: number;
  group: Group;
  zone: Zone;
  weight: number;
  k1: number;
  /** The share of the weight that is for having the exact form. */
  exactShare: number;
}

/** Adds `weight · saturate(frequency)` for how often two words stand together. */
export interface PairClause<Group> {
  first: Group;
  second: Group;
  /** Their numbers in the query's words. */
  words: [first: number, second: number];
  distance: number;
  zone: Zone;
  weight: number;
}

/** The clauses whose sum is a page's score. Both indexes score by them. */
export class ScoringPlan<Group> {
  /** The heaviest first. */
  readonly words: WordClause<Group>[] = [];
  readonly pairs: PairClause<Group>[] = [];
  readonly rankWeight: number;
  /** Of each of the query's words. */
  readonly idfs: number[];

  constructor(query: IndexQuery, weights: Weights, finder: GroupFinder<Group>) {
    const { k1, exactForm, linkText, boilerplate, proximity, pageRank, wholeName, characterK1 } = weights;
    const pairWeight = proximity.weight * (query.isSentence ? proximity.inSentence : 1);
    const resolved = query.words.map(({ word, weight, kind }) => {
      const isPrefix = kind === 'prefix';
      const loose = isPrefix ? finder.prefix(foldWord(word)) : finder.loose(word);
      const exact = isPrefix ? loose : finder.exact(foldWord(word));
      const pages = finder.pagesWith(loose);
      return { loose, exact, pages, weight: weight * idf(pages, finder.allPages) };
    });
    this.idfs = resolved.map(({ pages }) => idf(pages, finder.allPages));
    const zones: [Zone, number, number][] = [
      ['text', 1, k1],
      ['links', linkText.weight, linkText.k1],
      ['boilerplate', query.withBoilerplate ? boilerplate : 0, k1],
    ];
    for (const [zone, zoneWeight, zoneK1] of zones) {
      resolved.forEach(({ loose, exact, weight }, word) => {
        const add = (group: Group, share: number, exactShare: number): void => {
          const clause = {
            word,
            group,
            zone,
            weight: weight * zoneWeight * share,
            k1: query.words[word].kind === 'characters' ? characterK1 : zoneK1,
            exactShare,
          };
          if (clause.weight > 0) this.words.push(clause);
        };
        if (loose === exact) return add(loose, 1 + exactForm, exactForm / (1 + exactForm));
        const stemShare = query.words[word].isAcronym ? weights.acronymStem : 1;
        add(loose, stemShare, 0);
        add(exact, 1 - stemShare + exactForm, 1);
      });
      for (const [first, second, distance] of zone === 'boilerplate' ? [] : query.neighbours) {
        const weight = (pairWeight * zoneWeight * (resolved[first].weight + resolved[second].weight)) / 2;
        if (weight > 0)
          this.pairs.push({
            first: resolved[first].loose,
            second: resolved[second].loose,
            words: [first, second],
            distance,
            zone,
            weight,
          });
      }
    }
    this.addName(
      query,
      finder,
      wholeName,
      resolved.reduce((sum, { weight }) => sum + weight, 0),
    );
    this.words.sort((a, b) => b.weight - a.weight);
    const found = resolved.filter(({ pages }) => pages > 0).map(({ weight }) => weight);
    this.rankWeight = pageRank.weight * (found.length > 0 ? Math.max(...found) : 1);
  }

  private addName(
    { name }: IndexQuery,
    finder: GroupFinder<Group>,
    { weight, k1, inLinks }: Weights['wholeName'],
    unit: number,
  ): void {
    const term = nameTerm(name);
    if (term === undefined || weight === 0) return;
    const group = finder.term(term);
    this.words.push(
      { word: undefined, group, zone: 'text', weight: unit * weight, k1, exactShare: 0 },
      { word: undefined, group, zone: 'links', weight: unit * weight * inLinks, k1, exactShare: 0 },
    );
  }
}
