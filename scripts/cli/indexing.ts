import type { IndexProgress, IndexReport } from '../../indexer/index.js';
import type { OpenIndexer } from '../app/Setup.js';
import { describeIndexProgress } from './indexText.js';
import type { Terminal } from './Terminal.js';

const TASK = 'index';

/** While following, progress is shown only for work that takes a while, since there is some every moment. */
const QUIET_FOLLOW_PAGES = 2000;

/** The indexer, with its progress and skipped pages shown on the terminal. */
export function showingProgress(indexer: OpenIndexer, terminal: Terminal): OpenIndexer {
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
    close: () => indexer.close(),
  };
}
