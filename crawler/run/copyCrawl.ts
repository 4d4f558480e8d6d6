import { InputError } from '../../common/index.js';
import { CrawlMeter } from '../report/CrawlMeter.js';
import { StatusPublisher } from '../report/StatusPublisher.js';
import { CrawlStore } from '../state/CrawlStore.js';
import { SEQUENCE_KEY } from '../state/folder/level.js';
import type { CrawlBackend } from '../state/StateStore.js';
import { type Move, MOVE_KEY } from '../state/move.js';

const FRESH_START = 'Give a new --cluster-name, and a new database in --mysql.';

export interface MoveSteps {
  /** Called once no crawler can change the source. */
  identify(): string;
  /** Whether the target's page store has pages already. */
  hasPages(): Promise<boolean>;
  copyPages(): Promise<void>;
}

/** Copies a whole crawl into a backend that has none. If it is cut short, it can be run again. Resolves to the count of pages. */
export async function copyCrawl(
  from: CrawlBackend,
  to: CrawlBackend,
  steps: MoveSteps,
  signal?: AbortSignal,
): Promise<number> {
  const source = await CrawlStore.open(from);
  try {
    const target = await CrawlStore.open(to);
    try {
      const move = { source: steps.identify(), isDone: false };
      const earlier = target.database.get<Move>(MOVE_KEY);
      if (earlier ? earlier.source !== move.source : (await to.hasCrawl()) || (await steps.hasPages()))
        throw new InputError(
          `The cluster holds another crawl, or an earlier state of this one. Nothing was changed. ${FRESH_START}`,
        );
      if (earlier?.isDone) return target.tallies.total.pages;
      target.database.put(MOVE_KEY, move);
      await target.commit();
      await steps.copyPages();
      await copyKeys(source, target, signal);
      target.tallies.total = source.tallies.total;
      target.database.put(MOVE_KEY, { ...move, isDone: true });
      await new StatusPublisher(target).update(new CrawlMeter(source.tallies).progress());
      await target.commit();
      return target.tallies.total.pages;
    } finally {
      await target.close();
    }
  } finally {
    await source.close();
  }
}

async function copyKeys(source: CrawlStore, target: CrawlStore, signal?: AbortSignal): Promise<void> {
  signal?.throwIfAborted();
  for await (const entries of source.database.scan('')) {
    for (const [key, value] of entries) if (key !== SEQUENCE_KEY) target.database.put(key, value);
    await target.commit();
    signal?.throwIfAborted();
  }
}
