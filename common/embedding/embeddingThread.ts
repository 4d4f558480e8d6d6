import { ModelError, type ModelPin } from './ModelPin.js';
import { SentenceModel } from './SentenceModel.js';

export interface EmbeddingJob {
  pin: ModelPin;
  folder: string;
  text: string;
}

/** A vector, or the message of a ModelError, whose class would not survive the way back. */
export type EmbeddingResult = Float32Array | string;

let model: Promise<SentenceModel> | undefined;

export default async function embed({ pin, folder, text }: EmbeddingJob): Promise<EmbeddingResult> {
  try {
    return await (await (model ??= SentenceModel.load(pin, folder))).embed(text, 'passage');
  } catch (error) {
    if (error instanceof ModelError) return error.message;
    throw error;
  }
}
