import { DamagedDataError, errorMessage, ModelError, UnknownFormatError } from '../../common/index.js';
import type { Neighbour, VectorSource } from '../../indexer/index.js';
import { ModelQueryEncoder, type QueryEncoder } from './QueryEncoder.js';

/** `closeness` is 0 for a page that is unrelated to the query and 1 for one that is the same, whatever the model. */
export interface ClosePage extends Neighbour {
  closeness: number;
}

/** One query, embedded. */
export interface MeaningQuery {
  isNonsense: boolean;
  /** The closest first: of all pages, or of those with these keys. */
  closest(limit: number, keys?: readonly string[]): Promise<ClosePage[]>;
}

/** The vectors and their model. */
export class MeaningSearch {
  private lastFault?: string;

  /** `notify` hears why it failed, once for each cause. */
  constructor(
    private readonly source: VectorSource,
    private readonly encoder: QueryEncoder = new ModelQueryEncoder(),
    private readonly notify?: (notice: string) => void,
  ) {}

  /** Undefined if search by meaning is off. Where model or vectors fail, it gives the cause, so that words can go on. */
  async use<Result>(text: string, work: (query: MeaningQuery) => Promise<Result>): Promise<Result | Error | undefined> {
    let index;
    try {
      const vectors = (index = await this.source.acquire());
      if (!vectors) return undefined;
      const { vector, unrelated, isNonsense } = await this.encoder.encode(text, vectors.pin);
      const closest: MeaningQuery['closest'] = async (limit, keys) =>
        (await vectors.nearest(vector, limit, keys)).map((page) => ({
          ...page,
          closeness: (page.similarity - unrelated) / (1 - unrelated),
        }));
      return await work({ isNonsense, closest });
    } catch (error) {
      if (![ModelError, DamagedDataError, UnknownFormatError].some((type) => error instanceof type)) throw error;
      if (errorMessage(error) !== this.lastFault)
        this.notify?.(`Searching by words alone. ${(this.lastFault = errorMessage(error))}`);
      return error as Error;
    } finally {
      index?.release();
    }
  }

  close(): void {
    this.source.close();
    this.encoder.close();
  }
}
