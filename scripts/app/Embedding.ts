import { BusyError, DowserError, pause, ServiceError } from '../../common/index.js';
import type { VectorIndexer, VectorOptions, VectorReport, VectorSettings } from '../../indexer/index.js';
import { indexer } from './layers.js';
import type { Setup, VectorParts } from './Setup.js';

const POLL_MS = 1000;
/** Each round loads the model anew, so a slow crawl's pages are gathered for a while. */
const ROUND_SPACING_MS = 10_000;
const RETRY_MS = 300_000;

export interface FollowVectorOptions extends VectorOptions {
  signal: AbortSignal;
  onReport?: (report: VectorReport) => void;
}

/** Gives the stored pages their vectors, apart from the index of words, which never waits for them. */
export class Embedding {
  constructor(private readonly readSettings: () => VectorSettings) {}

  /** Undefined if search by meaning is off. Throws BusyError if another process is embedding a folder. */
  async update(setup: Setup, options: VectorOptions = {}): Promise<VectorReport | undefined> {
    const settings = this.readSettings();
    const parts = await setup.vectors();
    const isAskedFor = settings.semantic ?? settings.model !== undefined;
    // A folder that never had vectors gets no file for them. A damaged one can still be cleared.
    if (
      !isAskedFor &&
      !(await parts.store
        .wantedModel()
        .catch((error: Error) => (settings.semantic === false ? error : Promise.reject(error))))
    )
      return undefined;
    return withIndexer(parts, settings, (own) => own.update(options));
  }

  /** Keeps the vectors in step until the signal comes. A failure is told, and tried again later. */
  async follow(current: () => Setup, options: FollowVectorOptions): Promise<void> {
    const { signal, notify, onReport } = options;
    for (let done; !signal.aborted; await pause(POLL_MS, signal)) {
      try {
        const setup = current();
        const stamp = `${setup.label} ${await (await setup.vectors()).pages.stamp()}`;
        if (stamp === done) continue;
        const report = await this.update(setup, options);
        done = report && stamp;
        if (report) onReport?.(report);
        await pause(report?.pages === 0 ? 0 : ROUND_SPACING_MS, signal);
      } catch (error) {
        if (signal.aborted || error instanceof BusyError) continue;
        if (!(error instanceof DowserError) && !(error instanceof Error && 'code' in error)) throw error;
        // The indexer of words reports a service that is down.
        if (!(error instanceof ServiceError))
          notify?.(`No vectors were made. ${error.message} Search by words goes on.`);
        await pause(RETRY_MS, signal);
      }
    }
  }
}

/** Resolves when the pages that were just removed have no vectors: by its own work, or that of a running indexer. */
export async function purgeVectors(parts: VectorParts): Promise<void> {
  if (!(await parts.store.wantedModel())) return;
  const stamp = await parts.pages.stamp();
  const settings = { threads: 1, selectors: { keep: [], drop: [] } };
  for (; !parts.hasCaughtUp(stamp); await pause(POLL_MS)) {
    try {
      return await withIndexer(parts, settings, (own) => own.purge());
    } catch (error) {
      if (!(error instanceof BusyError)) throw error;
    }
  }
}

async function withIndexer<Result>(
  { pages, store, lock }: VectorParts,
  settings: VectorSettings,
  work: (own: VectorIndexer) => Promise<Result>,
): Promise<Result> {
  const own = new (await indexer()).VectorIndexer(pages, store, settings);
  const held = await lock();
  return work(own).finally(() => held?.close());
}
