import { BODY, CODE_VALUE, FIELD_COUNT, FIELDS, LENGTH_OF_CODE } from '../../indexer/index.js';
import type { FieldWeight, Weights } from './weights.js';

export const CODES = 256;

/** BM25F's weighted count: how often a page has a term, with each field weighed and set against its length. */
export class FieldModel {
  /** By count and length code: the frequency of a word that is in the body only, as most are. */
  readonly bodyFrequencies = new Float64Array((CODE_VALUE + 1) * CODES);
  /** No word has a higher one. */
  readonly highestFrequency: number;
  private readonly weights: Float64Array;
  private readonly caps: Float64Array;
  /** By field and length code: what one occurrence counts. */
  private readonly units = new Float64Array(FIELD_COUNT * CODES);
  /** By length code: the count past which a word is being stuffed in. */
  private readonly allowances: Float64Array;

  constructor(
    fields: FieldWeight[],
    averageLengths: ArrayLike<number>,
    stuffing: Weights['stuffing'],
    private readonly leastInBody = 0,
  ) {
    this.weights = Float64Array.from(fields, (field) => field.weight);
    this.caps = Float64Array.from(fields, (field) => field.maxCount);
    this.highestFrequency = fields.reduce(
      (sum, { weight, maxCount }) => (weight > 0 ? sum + weight * maxCount : sum),
      0,
    );
    this.allowances = LENGTH_OF_CODE.map((length) => stuffing.slack + stuffing.share * length);
    fields.forEach(({ b }, field) => {
      const slope = b / (averageLengths[field] || 1);
      LENGTH_OF_CODE.forEach((length, code) => (this.units[field * CODES + code] = 1 / (1 - b + slope * length)));
    });
    for (let at = 0; at < this.bodyFrequencies.length; at++) {
      this.bodyFrequencies[at] = this.fieldFrequency(BODY, Math.floor(at / CODES), at % CODES);
    }
  }

  fieldFrequency(field: number, count: number, lengthCode: number): number {
    const allowed = this.allowances[lengthCode];
    const credited = count <= allowed ? count : (allowed * allowed * allowed) / (count * count);
    const frequency = credited * this.units[field * CODES + lengthCode];
    if (field === BODY && frequency < this.leastInBody && count <= allowed && count > 0)
      return this.weights[field] * this.leastInBody;
    return this.weights[field] * (frequency < this.caps[field] ? frequency : this.caps[field]);
  }
}

/** Rises from 0 towards 1, and reaches a half at `midpoint`. */
export function saturate(value: number, midpoint: number): number {
  return 1 - midpoint / (value + midpoint);
}

/** The model of each zone, from the average length of each field and of a page's incoming link text. */
export function fieldModels(
  weights: Weights,
  textLengths: ArrayLike<number>,
  linkLength: number,
): Record<'text' | 'sentence' | 'links' | 'boilerplate', FieldModel> {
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
