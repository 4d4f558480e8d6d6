import { reportSettings } from '../../../common/index.js';
import type { CommandContext } from '../CommandContext.js';
import { crawlFailure, describeSummary, ownSiteHint } from '../crawlText.js';
import { formatNextCommand } from '../nextCommand.js';
import { prepareCrawl } from '../crawling.js';

const INTERRUPTED = 130;

export async function run(context: CommandContext): Promise<void> {
  const { terminal } = context;
  const { json } = context.settings.read(reportSettings);
  const crawl = await prepareCrawl(context);
  const summary = await context.application.crawls
    .crawl(crawl, context.stopSignal())
    .finally(() => terminal.endProgress('crawl'));
  terminal.log(...describeSummary(summary, crawl.settings.maxPages));
  if (json) terminal.report(true, summary, []);
  const failure = crawlFailure(summary);
  if (failure) throw failure;
  if (summary.end === 'stopped') process.exitCode = INTERRUPTED;
  else
    terminal.log(
      `Next: ${formatNextCommand(context, 'index')}`,
      ...(crawl.setup.holdsManual ? [ownSiteHint('crawl')] : []),
    );
}
