import { deadLetterSettings, indexRunSettings, reportSettings } from '../../../common/index.js';
import type { IndexReport } from '../../../indexer/index.js';
import type { CommandContext } from '../CommandContext.js';
import { ownSiteHint } from '../crawlText.js';
import { formatCount } from '../format.js';
import { describeIndexReport } from '../indexText.js';
import { crawledSetup, formatNextCommand, warnOfLoss } from '../nextCommand.js';
import { embedOnce, withEmbedding } from '../embedding.js';
import { tuneForBatchWork } from '../tuneForBatchWork.js';

const INTERRUPTED = 130;
const FOLDER_POLL_MS = 250;

export async function run(context: CommandContext): Promise<void> {
  const { setup, settings, terminal } = context;
  const { json, follow, rebuild, retryDead } = settings.read({
    ...reportSettings,
    ...indexRunSettings,
    ...deadLetterSettings,
  });
  if (retryDead && setup.cluster)
    terminal.log(`Put back ${formatCount(await setup.cluster.rabbit.retryDeadLetters(), 'dead letter')}.`);
  const report = await (follow
    ? withEmbedding(context, () => keepIndexing(context, rebuild))
    : indexOnce(context, rebuild));
  if (json) terminal.report(true, report ?? { pages: null }, []);
}

async function indexOnce(context: CommandContext, rebuild: boolean): Promise<IndexReport | undefined> {
  const { terminal } = context;
  const setup = await crawledSetup(context);
  const signal = context.stopSignal();
  if (!setup.cluster) tuneForBatchWork();
  try {
    const report = await context.application.index({ rebuild, signal }, setup);
    terminal.log(describeIndexReport(report));
    const vectors = await embedOnce(context, setup, signal);
    terminal.log(`Next: ${formatNextCommand(context, 'serve')}`);
    if (setup.holdsManual) terminal.log(ownSiteHint('crawl'));
    return { ...report, ...(vectors && { vectors }) };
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
  warnOfLoss(context);
  terminal.log(`Indexing pages as they are crawled into ${context.setup.label}. Press Ctrl-C to stop.`);
  while (!stop.aborted) {
    const setup = context.setup.current();
    const moved = new AbortController();
    const watch = setInterval(() => context.setup.current().label !== setup.label && moved.abort(), FOLDER_POLL_MS);
    const signal = AbortSignal.any([stop, moved.signal]);
    try {
      const indexer = await context.application.openIndexer(setup);
      await indexer.follow({ rebuild, signal, onUpdate }).finally(() => indexer.close());
    } finally {
      clearInterval(watch);
    }
  }
  return report;
}
