import { foldWord } from '../../common/index.js';
import { nameTerm } from '../../indexer/index.js';
import type { Weights } from '../weights.js';
import type { Access, IndexQuery } from '../SearchIndex.js';
import type { Corpus } from './Corpus.js';
import type { TermFinder, TermGroup, Zone } from './TermFinder.js';

/** Adds `weight · saturate(frequency, saturation)`. */
export interface WordClause {
  /** Its number in the query's words; none for the query as a whole. */
  word?: number;
  group: TermGroup;
  zone: Zone;
  weight: number;
  saturation: number;
  /** The share of the weight that is for having the exact form. */
  exactShare: number;
}

/** Adds `weight · saturate(frequency)` for how often two words stand together. */
export interface PairClause {
  first: TermGroup;
  second: TermGroup;
  distance: number;
  zone: Zone;
  weight: number;
}

/** The clauses whose sum is a page's score. They are the same, in the same order, for every segment. */
export class ScoringPlan {
  /** The heaviest first. */
  readonly words: WordClause[] = [];
  readonly pairs: PairClause[] = [];
  readonly rankWeight: number;

  constructor(query: IndexQuery, corpus: Corpus, finder: TermFinder, { budget, seesPrivate }: Access) {
    const { saturation, exactForm, linkText, furniture, proximity, pageRank, wholeName, characterSaturation } =
      corpus.weights;
    const resolved = query.words.map(({ word, weight, kind }) => {
      const isPrefix = kind === 'prefix';
      const loose = isPrefix ? finder.prefix(foldWord(word), query.withFurniture, budget) : finder.loose(word);
      const exact = isPrefix ? loose : finder.exact(foldWord(word));
      // Counting private pages here would let a score tell which words they have.
      const pages = loose.pages(seesPrivate);
      return { loose, exact, pages, weight: weight * corpus.rarity(pages) };
    });
    const zones: [Zone, number, number][] = [
      ['text', 1, saturation],
      ['links', linkText.weight, linkText.saturation],
      ['furniture', query.withFurniture ? furniture : 0, saturation],
    ];
    for (const [zone, zoneWeight, zoneSaturation] of zones) {
      resolved.forEach(({ loose, exact, weight }, word) => {
        const add = (group: TermGroup, share: number, exactShare: number): void => {
          const clause = {
            word,
            group,
            zone,
            weight: weight * zoneWeight * share,
            saturation: query.words[word].kind === 'characters' ? characterSaturation : zoneSaturation,
            exactShare,
          };
          if (clause.weight > 0) this.words.push(clause);
        };
        if (loose === exact) return add(loose, 1 + exactForm, exactForm / (1 + exactForm));
        add(loose, 1, 0);
        add(exact, exactForm, 1);
      });
      for (const [first, second, distance] of zone === 'furniture' ? [] : query.neighbours) {
        const weight = (proximity.weight * zoneWeight * (resolved[first].weight + resolved[second].weight)) / 2;
        if (weight > 0)
          this.pairs.push({ first: resolved[first].loose, second: resolved[second].loose, distance, zone, weight });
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
    finder: TermFinder,
    { weight, saturation, inLinks }: Weights['wholeName'],
    unit: number,
  ): void {
    const term = nameTerm(name);
    if (term === undefined || weight === 0) return;
    const group = finder.term(term);
    this.words.push(
      { word: undefined, group, zone: 'text', weight: unit * weight, saturation, exactShare: 0 },
      { word: undefined, group, zone: 'links', weight: unit * weight * inLinks, saturation, exactShare: 0 },
    );
  }
}
