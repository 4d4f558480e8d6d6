import { SCHEMA, type TextField } from '../../common/index.js';
import type { FieldName } from '../../indexer/index.js';

export type FieldWeight = Pick<TextField, 'weight' | 'b' | 'maxCount'>;

/** Every number that retrieval scores by. Those of the fields are in the schema. docs/ranking.md says what each signal adds. */
export const WEIGHTS = {
  fields: Object.fromEntries(
    SCHEMA.text.map(({ name, weight, b, maxCount }) => [name, { weight, b, maxCount }]),
  ) as Record<FieldName, FieldWeight>,
  /** The body's `b` for a sentence, as a long page has many of a sentence's words by chance. */
  sentenceB: 0.55,
  /** However long a page is, a word in its body counts this much, or its best section would never be looked at. */
  leastInBody: 0.3,
  /** BM25's k1: the weighted count at which a word earns half of what it can. */
  k1: 2.2,
  /** The same for a character of an unspaced script. Its repeats say less, as they may be in other words. */
  characterK1: 0.6,
  /** The form that was typed, on top of its stem. */
  exactForm: 0.45,
  /** What is left to the stem of a word such as `iOS`. Its form gets the rest. */
  acronymStem: 0.2,
  linkText: { weight: 0.3, b: 0.3, k1: 3 },
  /** A title, heading, defined term or link text that is just the query, in units of the weight of all its words. */
  wholeName: { weight: 0.9, k1: 2, inLinks: 0.5 },
  boilerplate: 0.3,
  proximity: {
    weight: 0.8,
    /** The share of that for a sentence, whose neighbours are less often a name. */
    inSentence: 0.8,
    k1: 2,
    /** Two words that are near each other, but not side by side in the query's order, count this much. */
    nearness: 0.1,
    window: 5,
  },
  /** weight · S / (S + midpoint) for PageRank S, in units of the weight of the query's rarest word. */
  pageRank: { weight: 0.3, midpoint: 1 },
  /** A word may fill `slack` places plus `share` of a field. The further it goes past that, the less it counts. */
  stuffing: { slack: 4, share: 0.12 },
  /** What the best candidates get for their best sections. */
  sections: {
    /** How many candidates, for one word, for a few and for a sentence. */
    window: { word: 10, words: 20, sentence: 50 },
    /** For two words, and for three or more. */
    byWords: [0.3, 1],
    sentence: 4,
    /** The shares of a page's best chunk, its second and its third. */
    best: [1, 0.5, 0.25],
    chunk: { k1: 0.7, b: 0.15, title: 0.5, heading: 2, opening: 1.5, linkList: 0.3 },
    idfShift: 2,
    /** As shares of the weight of their words. */
    exactForm: 0.2,
    pair: 0.1,
    pairInMessage: 0.5,
    /** The score is this much higher, as a share, at the highest PageRank than at none. */
    pageRank: 0.4,
    /** In characters. Sections tell nothing more of such a page than its own score does. */
    shortPage: 1800,
    /** Past so many chunks, a page's score falls with this power of their number. */
    manyChunks: 300,
    chanceExponent: 0.15,
  },
  /** Past so many characters, the score of a document other than HTML falls with this power of its length. */
  longDocuments: { from: 10_000, exponent: 0.15 },
  /**
   * Of the words that the best `pages` share, `lookedUp` are weighed by their rarity, and the heaviest `words` score.
   * `weight` is in units of the best score. It fades to nothing where the candidates' share of long pages is `longShare`.
   */
  feedback: { weight: 0.5, pages: 8, lookedUp: 60, words: 20, k1: 2, b: 0.55, longShare: 0.5 },
  /** At `most` so many pages that lack a word join the results, if they score `margin` times what one of the best `rivals` does. */
  partialMatches: { most: 5, rivals: 3, margin: 1 },
  /** In closeness, where 0 is unrelated and 1 the same. */
  meaning: {
    /** What the closest page gains, as a share of the best score by words. */
    share: { sentence: 1, words: 0.35 },
    leastRelated: 0.2,
    /** A page without the query's words is a result from here on, and only within `reach` of the closest. */
    leastAlone: 0.3,
    reach: 0.12,
    /** Where all pages are about equally close, none gains the whole share. */
    leastSpread: 0.15,
  },
  /** The weights of what a query's own words bring with them. */
  query: {
    identifierPart: 0.15,
    synonym: 0.7,
    variant: {
      /** Another spelling of a word that no page has as typed, and of one that some page has. */
      instead: 0.9,
      beside: 0.5,
      /** In place of `beside` for words that are split or joined, as pages often have both. */
      recut: 0.2,
      /** What is left of that to a word that is only built on the typed one. */
      related: 0.7,
    },
    /** The user's own name, value or path in a pasted message. */
    messageValue: 0.3,
    /** Two ideographs in a row. In a sentence many such pairs span two words, and meet by chance. */
    ideographPair: 0.6,
    chancePair: 0.15,
  },
};

export type Weights = typeof WEIGHTS;
