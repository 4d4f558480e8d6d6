import { join } from 'node:path';
import { errorMessage } from '../platform/errors.js';
import { loadLate } from '../platform/loadLate.js';
import { readJson } from './modelFiles.js';
import { ModelError, type ModelPin } from './ModelPin.js';
import { loadRuntime, type OnnxRuntime, type OnnxSession } from './runtime.js';

/** No token stands for more, so the rest of a longer text need not be read. */
const MOST_CHARACTERS_A_TOKEN = 20;

/** The part of the library that Dowser uses. Its own declarations do not resolve under Node's rules. */
interface Tokenizer {
  encode(text: string): { ids: number[] };
  tokenize(text: string): string[];
}

/** Runs a sentence-embedding model in the calling thread. */
export class SentenceModel {
  private constructor(
    private readonly pin: ModelPin,
    private readonly tokenizer: Tokenizer,
    private readonly runtime: OnnxRuntime,
    private readonly session: OnnxSession,
  ) {}

  /** `folder` has the pinned files. */
  static async load(pin: ModelPin, folder: string): Promise<SentenceModel> {
    const runtime = loadRuntime();
    const library = loadLate<{ Tokenizer: new (vocabulary: object, config: object) => Tokenizer }>(
      '@huggingface/tokenizers',
    );
    try {
      const [vocabulary, config] = ['tokenizer.json', 'tokenizer_config.json'].map((file) =>
        readJson(join(folder, file)),
      );
      // Dowser's own threads use the cores.
      const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: 4 };
      const session = await runtime.InferenceSession.create(join(folder, pin.weights), options);
      return new SentenceModel(pin, new library.Tokenizer(vocabulary, config), runtime, session);
    } catch (error) {
      throw new ModelError(
        `Cannot load the model ${pin.name}: ${errorMessage(error).split('\n')[0]} Give --model another.`,
      );
    }
  }

  /** Gives a vector of length 1. Texts go singly: padding is wasted work, and a quantised batch changes each result. */
  async embed(text: string, role: 'query' | 'passage'): Promise<Float32Array> {
    const { card, dimensions, name } = this.pin;
    const prefix = role === 'query' ? card.queryPrefix : card.passagePrefix;
    const { ids } = this.tokenizer.encode(prefix + text.slice(0, card.maxTokens * MOST_CHARACTERS_A_TOKEN));
    // The last token ends the text, and stays.
    if (ids.length > card.maxTokens) ids.splice(card.maxTokens - 1, ids.length - card.maxTokens);
    const valueOf = (input: string, id: number): number =>
      input === 'input_ids' ? id : Number(input === 'attention_mask');
    const inputs = this.session.inputNames.map((input): [string, object] => [
      input,
      new this.runtime.Tensor(
        'int64',
        BigInt64Array.from(ids, (id) => BigInt(valueOf(input, id))),
        [1, ids.length],
      ),
    ]);
    const outputs = await this.session.run(Object.fromEntries(inputs)).catch((error: Error) => {
      throw new ModelError(`The model ${name} is no sentence-embedding model: ${error.message.split('\n')[0]}`);
    });
    const { data, dims } = outputs[this.session.outputNames[0]];
    if (dims.at(-1) !== dimensions)
      throw new ModelError(`The model ${name} is no sentence-embedding model. Give --model another.`);
    return normalise(pool(data, dimensions, card.pooling));
  }

  /** How many tokens a word takes. One that the model has never seen falls into many short ones. */
  tokenCount(word: string): number {
    return this.tokenizer.tokenize(word).length;
  }

  close(): Promise<void> {
    return this.session.release();
  }
}

function pool(tokens: Float32Array, dimensions: number, pooling: ModelPin['card']['pooling']): Float32Array {
  if (pooling !== 'mean') return pooling === 'first' ? tokens.slice(0, dimensions) : tokens.slice(-dimensions);
  const sum = new Float32Array(dimensions);
  for (let start = 0; start < tokens.length; start += dimensions)
    for (let at = 0; at < dimensions; at++) sum[at] += tokens[start + at];
  return sum;
}

function normalise(vector: Float32Array): Float32Array {
  const length = Math.hypot(...vector) || 1;
  return vector.map((value) => value / length);
}
