import { type DataFolder, indexRunSettings, reportSettings } from '../../common/index.js';
import type { IndexReport } from '../../indexer/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { ownSiteHint } from '../cli/crawlText.js';
import { describeIndexReport } from '../cli/indexText.js';
import { crawledFolder, formatNextCommand } from '../cli/nextCommand.js';
import { type OpenIndexer, openIndexer } from '../wiring/indexing.js';

const INTERRUPTED = 130;
const FOLDER_POLL_MS = 250;

export async function run(context: CommandContext): Promise<void> {
  const { json, follow, rebuild } = context.settings.read({ ...reportSettings, ...indexRunSettings });
  const report = await (follow ? keepIndexing(context, rebuild) : indexOnce(context, rebuild));
  if (json) context.terminal.report(true, report ?? { pages: null }, []);
}

async function indexOnce(context: CommandContext, rebuild: boolean): Promise<IndexReport | undefined> {
  const { terminal } = context;
  const data = crawledFolder(context);
  const signal = context.stopSignal();
  try {
    const report = await withIndexer(context, data, (indexer) => indexer.update({ rebuild, signal }));
    terminal.log(describeIndexReport(report), `Next: ${formatNextCommand(context, 'serve')}`);
    if (data.holdsManual) terminal.log(ownSiteHint('crawl'));
    return report;
  } catch (error) {
    if (!signal.aborted || error !== signal.reason) throw error;
    terminal.log('Stopped. Run the same command to go on.');
    process.exitCode = INTERRUPTED;
    return undefined;
  }
}

/** Follows whichever folder is current: the manual's gives way to the user's when their crawl starts. */
async function keepIndexing(context: CommandContext, rebuild: boolean): Promise<IndexReport | undefined> {
  const { terminal } = context;
  const stop = context.stopSignal();
  let report: IndexReport | undefined;
  const onUpdate = (update: IndexReport): void => {
    if (!report || update.indexed + update.removed > 0) terminal.log(describeIndexReport(update));
    report = update;
  };
  terminal.log(`Indexing pages as they are crawled into ${context.data.root}. Press Ctrl-C to stop.`);
  while (!stop.aborted) {
    const data = context.data.current();
    const moved = new AbortController();
    const watch = setInterval(() => context.data.current().root !== data.root && moved.abort(), FOLDER_POLL_MS);
    const signal = AbortSignal.any([stop, moved.signal]);
    try {
      await withIndexer(context, data, (indexer) => indexer.follow({ rebuild, signal, onUpdate }));
    } finally {
      clearInterval(watch);
    }
  }
  return report;
}

async function withIndexer<Result>(
  context: CommandContext,
  data: DataFolder,
  use: (indexer: OpenIndexer) => Promise<Result>,
): Promise<Result> {
  const indexer = await openIndexer(context, data);
  return use(indexer).finally(() => indexer.close());
}
