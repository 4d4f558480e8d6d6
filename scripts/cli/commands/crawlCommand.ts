import { reportSettings } from '../../../common/index.js';
import { startParserAhead } from '../../../crawler/ahead.js';
import type { CommandContext } from '../CommandContext.js';
import { crawlFailure, describeSummary, ownSiteHint } from '../crawlText.js';
import { formatNextCommand } from '../nextCommand.js';
import { tuneForBatchWork } from '../tuneForBatchWork.js';

const INTERRUPTED = 130;

export async function run(context: CommandContext): Promise<void> {
  startParserAhead();
  const { steerCrawl } = await import('../crawling.js');
  // Only now, since Node compiles its own modules anew once a flag has changed.
  tuneForBatchWork();
  const { terminal } = context;
  const { json } = context.settings.read(reportSettings);
  // In a data folder, whoever types the command means it, whatever a stopped `start` was told.
  const steering = await steerCrawl(context, context.setup.cluster !== undefined);
  const summary = await context.application.crawls
    .crawl(steering.job, context.stopSignal(), steering)
    .finally(() => terminal.endProgress('crawl'));
  terminal.log(...describeSummary(summary, steering.job.settings.maxPages));
  if (json) terminal.report(true, summary, []);
  const failure = crawlFailure(summary);
  if (failure) throw failure;
  if (summary.end === 'stopped') process.exitCode = INTERRUPTED;
  else
    terminal.log(
      `Next: ${formatNextCommand(context, 'index')}`,
      ...(steering.job.setup.holdsManual ? [ownSiteHint('crawl')] : []),
    );
}
