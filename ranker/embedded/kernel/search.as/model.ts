/** BM25F's weighted count, from the numbers that FieldModel lays out. */
import { allocate } from './memory';
import { CODE_VALUE } from './postings';

const MOST_FIELDS = 16;
const CODES = 256;

@unmanaged
export class Model {
  body: i32;
  /** By count and length code, as floats: the frequency of a word that is in the body only, as most are. */
  bodyFrequencies: usize;
  /** The least frequency in the body, each field's weight, each field's cap, the allowances, and the units. */
  numbers: usize;

  @inline fieldFrequency(field: i32, count: f64, lengthCode: i32): f64 {
    const numbers = this.numbers;
    const allowed = load<f64>(numbers + (lengthCode << 3), (1 + 2 * MOST_FIELDS) << 3);
    const unit = load<f64>(numbers + ((field * CODES + lengthCode) << 3), (1 + 2 * MOST_FIELDS + CODES) << 3);
    const weight = load<f64>(numbers + (field << 3), 1 << 3);
    const cap = load<f64>(numbers + (field << 3), (1 + MOST_FIELDS) << 3);
    if (count > allowed) return weight * lesser(((allowed * allowed * allowed) / (count * count)) * unit, cap);
    const frequency = count * unit;
    const least = load<f64>(numbers);
    return weight * (field === this.body && frequency < least && count > 0 ? least : lesser(frequency, cap));
  }
}

/** Unlike `min`, it spends nothing on NaN. */
export function lesser(a: f64, b: f64): f64 {
  return f64x2.extract_lane(f64x2.pmin(f64x2.splat(a), f64x2.splat(b)), 0);
}

export function openModel(numbers: usize, body: i32): Model {
  const model = changetype<Model>(allocate(offsetof<Model>()));
  model.body = body;
  model.numbers = numbers;
  model.bodyFrequencies = allocate(((CODE_VALUE + 1) * CODES) << 2);
  for (let at = 0; at < (CODE_VALUE + 1) * CODES; at++)
    store<f32>(model.bodyFrequencies + (at << 2), <f32>model.fieldFrequency(body, <f64>(at / CODES), at % CODES));
  return model;
}

/** From now on, the term sets of `model` are weighed as those of `other` are. */
export function switchModel(model: Model, other: Model): void {
  model.numbers = other.numbers;
  model.bodyFrequencies = other.bodyFrequencies;
}
