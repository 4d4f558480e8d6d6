import { FIELD_COUNT, type FieldBound, LENGTH_OF_CODE, type PostingCursor } from '../../indexer/index.js';
import type { FieldWeight, Weights } from '../weights.js';

const CODES = 256;

/** BM25F's weighted count: how often a page has a term, with each field weighed and set against its length. */
export class FieldModel implements FieldBound {
  private readonly weights: Float64Array;
  private readonly caps: Float64Array;
  /** A count is divided by `flat + slope · length`. */
  private readonly flats: Float64Array;
  private readonly slopes: Float64Array;
  /** By field and length code: what one occurrence counts. */
  private readonly units = new Float64Array(FIELD_COUNT * CODES);
  /** By length code: the count past which a word is being stuffed in. */
  private readonly allowances: Float64Array;

  constructor(fields: FieldWeight[], averageLengths: ArrayLike<number>, stuffing: Weights['stuffing']) {
    this.weights = Float64Array.from(fields, (field) => field.weight);
    this.caps = Float64Array.from(fields, (field) => field.mostCounts);
    this.flats = Float64Array.from(fields, (field) => 1 - field.lengthEffect);
    this.slopes = Float64Array.from(fields, (field, at) => field.lengthEffect / (averageLengths[at] || 1));
    this.allowances = LENGTH_OF_CODE.map((length) => stuffing.slack + stuffing.share * length);
    for (let field = 0; field < FIELD_COUNT; field++) {
      for (let code = 0; code < CODES; code++) {
        this.units[field * CODES + code] = 1 / (this.flats[field] + this.slopes[field] * LENGTH_OF_CODE[code]);
      }
    }
  }

  /** Of the cursor's current document. */
  frequency(cursor: PostingCursor, lengths: Uint8Array): number {
    const row = cursor.doc * FIELD_COUNT;
    let sum = 0;
    for (let rest = cursor.readCounts(); rest !== 0; rest &= rest - 1) {
      const field = 31 - Math.clz32(rest & -rest);
      sum += this.fieldFrequency(field, cursor.counts[field], lengths[row + field]);
    }
    return sum;
  }

  fieldFrequency(field: number, count: number, lengthCode: number): number {
    const allowed = this.allowances[lengthCode];
    const credited = count <= allowed ? count : (allowed * allowed * allowed) / (count * count);
    return this.weights[field] * Math.min(credited * this.units[field * CODES + lengthCode], this.caps[field]);
  }

  /** count / (flat + slope · length) is 1 / (flat / count + slope · length / count), and each part has a bound. */
  fieldBound(field: number, mostCounts: number, leastRatio: number): number {
    const most = 1 / (this.flats[field] / mostCounts + this.slopes[field] * leastRatio);
    return this.weights[field] * Math.min(most, this.caps[field]);
  }
}

/** Rises from 0 towards 1, and reaches a half at `midpoint`. */
export function saturate(value: number, midpoint: number): number {
  return 1 - midpoint / (value + midpoint);
}
