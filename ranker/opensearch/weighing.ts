import type { Weighing } from '../../indexer/index.js';
import { fieldModels } from '../scoring/FieldModel.js';
import { WEIGHTS } from '../scoring/weights.js';

/** The weights that a cluster's indexers work into each document. */
export const WEIGHING: Weighing = {
  fingerprint: JSON.stringify([WEIGHTS.fields, WEIGHTS.stuffing, WEIGHTS.leastInBody, WEIGHTS.linkText.b]),
  models: (textLengths, linkLength) => fieldModels(WEIGHTS, textLengths, linkLength),
};
