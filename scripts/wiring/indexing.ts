import { type DataFolder, indexSettings, threadSettings } from '../../common/index.js';
import {
  type FollowOptions,
  Indexer,
  type IndexProgress,
  type IndexReport,
  lockIndex,
  type UpdateOptions,
} from '../../indexer/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { describeIndexProgress } from '../cli/indexText.js';

const TASK = 'index';

/** The one indexer of a data folder, with its progress and skipped pages shown on the terminal. */
export interface OpenIndexer {
  update(options?: UpdateOptions): Promise<IndexReport>;
  /** It shows progress only for work that takes a while, since it runs every moment that a crawl adds pages. */
  follow(options: FollowOptions): Promise<IndexReport | undefined>;
  /** Frees the lock. */
  close(): Promise<void>;
}

const QUIET_FOLLOW_PAGES = 2000;

/** Checks the settings and takes the lock. Throws BusyError if another indexer has it. */
export async function openIndexer({ settings, terminal }: CommandContext, data: DataFolder): Promise<OpenIndexer> {
  const indexer = new Indexer(data, settings.read({ ...indexSettings, ...threadSettings }));
  const lock = await lockIndex(data);
  const showProgress = (progress: IndexProgress): void => terminal.progress(TASK, describeIndexProgress(progress));
  const showProblems = (report: IndexReport): IndexReport => {
    terminal.endProgress(TASK);
    terminal.log(...report.problems);
    return report;
  };
  return {
    update: (options) =>
      indexer
        .update({ onProgress: showProgress, ...options })
        .then(showProblems)
        .finally(() => terminal.endProgress(TASK)),
    follow: (options) =>
      indexer
        .follow({
          onProgress: (progress) => progress.total > QUIET_FOLLOW_PAGES && showProgress(progress),
          ...options,
          onUpdate: (report) => {
            showProblems(report);
            options.onUpdate?.(report);
          },
        })
        .finally(() => terminal.endProgress(TASK)),
    close: () => lock.close(),
  };
}
