import type { VectorOptions, VectorReport } from '../../indexer/index.js';
import type { Setup } from '../app/Setup.js';
import type { CommandContext } from './CommandContext.js';
import { formatBytes, formatCount, formatNumber } from './format.js';
import { progressBar } from './indexText.js';
import type { Terminal } from './Terminal.js';

const TASK = 'vectors';
const QUIET_DOWNLOAD_BYTES = 1 << 20;

/** Embeds what waits, with its progress on the terminal. */
export async function embedOnce(
  { application, terminal }: CommandContext,
  setup: Setup,
  signal: AbortSignal,
): Promise<VectorReport | undefined> {
  const report = await application.embedding
    .update(setup, shownOn(terminal, signal))
    .finally(() => terminal.endProgress(TASK));
  if (report) terminal.log(describeReport(report));
  return report;
}

/** Does some work with the embedding following behind it. */
export async function withEmbedding<Result>(
  { application, setup, terminal }: CommandContext,
  work: () => Promise<Result>,
): Promise<Result> {
  const ended = new AbortController();
  const onReport = (report: VectorReport): void => {
    terminal.endProgress(TASK);
    if (report.pages > 0) terminal.log(describeReport(report));
  };
  const following = application.embedding.follow(() => setup.current(), {
    ...shownOn(terminal, ended.signal),
    onReport,
  });
  try {
    return await Promise.race([work(), following.then(() => new Promise<never>(() => {}))]);
  } finally {
    ended.abort();
    await following.catch(() => undefined);
  }
}

function shownOn(terminal: Terminal, signal: AbortSignal): VectorOptions & { signal: AbortSignal } {
  return {
    signal,
    notify: (notice) => terminal.log(notice),
    onDownload: (file, bytes, total) => {
      if (total > QUIET_DOWNLOAD_BYTES)
        terminal.progress(
          TASK,
          `${progressBar(bytes, total)} ${formatBytes(bytes)} of ${formatBytes(total)}: downloading ${file}`,
        );
    },
    onProgress: ({ pages, of, secondsLeft }) => {
      const left = secondsLeft === undefined || pages === of ? '' : `, about ${describeTime(secondsLeft)} left`;
      terminal.progress(
        TASK,
        `${progressBar(pages, of)} ${formatNumber(pages)} of ${formatCount(of, 'page')}: embedding${left}`,
      );
    },
  };
}

function describeTime(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

function describeReport({ model, pages, embedded }: VectorReport): string {
  const work =
    pages === 0 ? 'nothing new' : `${formatCount(pages, 'page')}, ${formatCount(embedded, 'passage')} embedded`;
  return `Every page can be searched by meaning, with ${model} (${work}).`;
}
