import { hash } from 'node:crypto';
import { DowserError } from '../platform/errors.js';

export const DEFAULT_MODEL = 'Xenova/all-MiniLM-L6-v2';

/** How a model's own card says that it is to be used. */
export interface ModelCard {
  pooling: 'mean' | 'first' | 'last';
  maxTokens: number;
  queryPrefix: string;
  passagePrefix: string;
}

/** Names one model exactly, so that queries are always embedded as the passages were. */
export interface ModelPin {
  /** A Hugging Face name, or the absolute path of a folder. */
  name: string;
  /** The commit on Hugging Face. A folder has none. */
  revision?: string;
  /** The file of its weights. */
  weights: string;
  /** The SHA-256 of each file that is loaded, by its path in the model. */
  checksums: Record<string, string>;
  card: ModelCard;
  dimensions: number;
}

/** The same for two pins that give the same vectors. */
export const modelId = ({ checksums, card }: ModelPin): string =>
  hash('sha256', JSON.stringify([checksums, card]), 'hex').slice(0, 12);

/** The model or its runtime cannot be had. Search by words does not depend on either. */
export class ModelError extends DowserError {}
