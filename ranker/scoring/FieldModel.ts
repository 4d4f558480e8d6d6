import { BODY, FIELDS, LENGTH_OF_CODE } from '../../indexer/index.js';
import type { FieldWeight, Weights } from './weights.js';

const CODES = 256;
const MOST_FIELDS = 16;

/* Where things lie in a model's numbers, after the least frequency in the body. The search kernel reads them too. */
const WEIGHTS_AT = 1;
const CAPS_AT = WEIGHTS_AT + MOST_FIELDS;
/** By length code: the count past which a word is being stuffed in. */
const ALLOWANCES_AT = CAPS_AT + MOST_FIELDS;
/** By field and length code: what one occurrence counts. */
const UNITS_AT = ALLOWANCES_AT + CODES;

/** BM25F's weighted count: how often a page has a term, with each field weighed and set against its length. */
export class FieldModel {
  readonly numbers: Float64Array;
  /** No word has a higher one. */
  readonly highestFrequency: number;

  constructor(
    fields: FieldWeight[],
    averageLengths: ArrayLike<number>,
    stuffing: Weights['stuffing'],
    leastInBody = 0,
  ) {
    const numbers = (this.numbers = new Float64Array(UNITS_AT + fields.length * CODES));
    this.highestFrequency = fields.reduce(
      (sum, { weight, maxCount }) => (weight > 0 ? sum + weight * maxCount : sum),
      0,
    );
    numbers[0] = leastInBody;
    LENGTH_OF_CODE.forEach(
      (length, code) => (numbers[ALLOWANCES_AT + code] = stuffing.slack + stuffing.share * length),
    );
    fields.forEach(({ weight, maxCount, b }, field) => {
      numbers[WEIGHTS_AT + field] = weight;
      numbers[CAPS_AT + field] = maxCount;
      const slope = b / (averageLengths[field] || 1);
      LENGTH_OF_CODE.forEach(
        (length, code) => (numbers[UNITS_AT + field * CODES + code] = 1 / (1 - b + slope * length)),
      );
    });
  }

  fieldFrequency(field: number, count: number, lengthCode: number): number {
    const { numbers } = this;
    const allowed = numbers[ALLOWANCES_AT + lengthCode];
    const credited = count <= allowed ? count : (allowed * allowed * allowed) / (count * count);
    const frequency = credited * numbers[UNITS_AT + field * CODES + lengthCode];
    const isRaised = field === BODY && frequency < numbers[0] && count <= allowed && count > 0;
    return numbers[WEIGHTS_AT + field] * (isRaised ? numbers[0] : Math.min(frequency, numbers[CAPS_AT + field]));
  }
}

export type FieldModels = Record<'text' | 'sentence' | 'links' | 'boilerplate', FieldModel>;

/** Rises from 0 towards 1, and reaches a half at `midpoint`. */
export function saturate(value: number, midpoint: number): number {
  return 1 - midpoint / (value + midpoint);
}

/** The model of each zone, from the average length of each field and of a page's incoming link text. */
export function fieldModels(weights: Weights, textLengths: ArrayLike<number>, linkLength: number): FieldModels {
  const fields = FIELDS.map((name) => weights.fields[name]);
  const forSentences = fields.with(BODY, { ...fields[BODY], b: weights.sentenceB });
  const asBody = (b: number): FieldWeight[] =>
    FIELDS.map((_, field) => ({ weight: field === BODY ? 1 : 0, b, maxCount: Infinity }));
  const unlimited = { slack: Infinity, share: 0 };
  return {
    text: new FieldModel(fields, textLengths, weights.stuffing, weights.leastInBody),
    sentence: new FieldModel(forSentences, textLengths, weights.stuffing, weights.leastInBody),
    links: new FieldModel(
      asBody(weights.linkText.b),
      FIELDS.map(() => linkLength),
      unlimited,
    ),
    boilerplate: new FieldModel(asBody(0), textLengths, unlimited),
  };
}

/** BM25's inverse document frequency. */
export function idf(pagesWithWord: number, allPages: number): number {
  const pages = Math.min(pagesWithWord, allPages);
  return Math.log(1 + (allPages - pages + 0.5) / (pages + 0.5));
}
