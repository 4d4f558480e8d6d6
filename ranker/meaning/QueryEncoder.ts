import { isModelAtHand, ModelError, modelId, type ModelPin, prepareModel, SentenceModel } from '../../common/index.js';

const RETRY_MS = 60_000;
/** Nothing links the first of a pair to the second. They show what cosine this model gives to unrelated texts. */
const UNRELATED = [
  ['price of train tickets', 'Knead the dough for ten minutes, and let it rise under a damp cloth.'],
  ['how do I reset a router', 'The heron stood in the shallows until the mist had lifted from the river.'],
  ['violin lessons', 'Invoices are due within thirty days of the end of the month.'],
];
/** A real word, however rare, takes fewer tokens for each of its letters than this. */
const TOKENS_A_LETTER_OF_NONSENSE = 0.5;
const LATIN_WORD = /\p{Script=Latin}{4,}/gu;

export interface EncodedQuery {
  vector: Float32Array;
  /** The cosine of texts that have nothing in common, which is 0 for some models and 0.7 for others. */
  unrelated: number;
  /** The model knows none of its words, and would only guess. */
  isNonsense: boolean;
}

export interface QueryEncoder {
  /** Throws ModelError. */
  encode(text: string, pin: ModelPin): Promise<EncodedQuery>;
  close(): void;
}

interface Loaded {
  model: SentenceModel;
  unrelated: number;
}

/** Embeds queries with the model that the vectors were made with, which it loads for the first one. */
export class ModelQueryEncoder implements QueryEncoder {
  private current?: { id: string; loading: Promise<Loaded>; isDownloading: boolean; failedAt: number };

  async encode(text: string, pin: ModelPin): Promise<EncodedQuery> {
    const { model, unrelated } = await this.load(pin);
    const words = text.match(LATIN_WORD) ?? [];
    const isUnknown = (word: string): boolean =>
      model.tokenCount(word) >= Math.max(3, word.length * TOKENS_A_LETTER_OF_NONSENSE);
    return {
      vector: await model.embed(text, 'query'),
      unrelated,
      isNonsense: words.length > 0 && words.every(isUnknown),
    };
  }

  close(): void {
    this.current?.loading.then(({ model }) => model.close()).catch(() => undefined);
    this.current = undefined;
  }

  private load(pin: ModelPin): Promise<Loaded> {
    const id = modelId(pin);
    if (this.current?.id !== id || performance.now() - this.current.failedAt > RETRY_MS) {
      this.close();
      const current = (this.current = {
        id,
        isDownloading: !isModelAtHand(pin),
        loading: loadModel(pin),
        failedAt: Infinity,
      });
      void current.loading
        .catch(() => (current.failedAt = performance.now()))
        .finally(() => (current.isDownloading = false));
    }
    // A server on another machine than the indexer's gets the model by itself, and no search waits for that.
    if (this.current.isDownloading) throw new ModelError(`The model ${pin.name} is being downloaded.`);
    return this.current.loading;
  }
}

async function loadModel(pin: ModelPin): Promise<Loaded> {
  const model = await SentenceModel.load(pin, await prepareModel(pin));
  let sum = 0;
  for (const [query, passage] of UNRELATED) {
    const [a, b] = [await model.embed(query, 'query'), await model.embed(passage, 'passage')];
    sum += a.reduce((product, value, at) => product + value * b[at], 0);
  }
  return { model, unrelated: sum / UNRELATED.length };
}
