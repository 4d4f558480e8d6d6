import { asDiskError, indexRunSettings, startSettings } from '../../../common/index.js';
import type { Round } from '../../app/CrawlController.js';
import type { CrawlJob } from '../../app/CrawlJob.js';
import type { CommandContext } from '../CommandContext.js';
import { steerCrawl } from '../crawling.js';
import { crawlFailure, describeSummary, ownSiteHint } from '../crawlText.js';
import { describeFailure } from '../describeFailure.js';
import { describeIndexReport } from '../indexText.js';
import { startServing } from '../serving.js';
import { withEmbedding } from '../embedding.js';

export async function run(context: CommandContext): Promise<void> {
  const { application, settings, terminal } = context;
  const { every, quickEvery, rebuild } = settings.read({ ...startSettings, ...indexRunSettings });
  const steering = await steerCrawl(context, true);
  const signal = context.stopSignal();
  const server = await startServing(context, 'start');
  const onRound = async (round: Round, isFirst: boolean): Promise<void> => {
    const { job } = steering;
    showRound(context, job, round);
    if (signal.aborted) return;
    const diskError = asDiskError(round.error, context.data.root);
    const failure = diskError ?? round.error ?? (round.summary && crawlFailure(round.summary));
    // Once it is ready, the server goes on with the pages that it has, whatever goes wrong.
    if (isFirst && failure && !(await canServe(job, round, diskError !== undefined))) throw failure as Error;
    if (failure) terminal.log(describeFailure(failure));
    if (diskError) terminal.log('Searches go on with the pages that are indexed.');
    if (isFirst)
      terminal.log(
        `Ready: ${server.searchPage} (Ctrl-C stops it)`,
        ...(job.setup.holdsManual ? [ownSiteHint('start')] : []),
      );
  };
  const onScheduled = (dueAt: number): void =>
    terminal.log(`The next refresh is at ${new Date(dueAt).toLocaleString('sv')}.`);
  try {
    await withEmbedding(context, () =>
      application.crawls.schedule(steering.job, { every, quickEvery, steering, rebuild, signal, onRound, onScheduled }),
    );
  } finally {
    await server.close();
  }
}

function showRound({ terminal }: CommandContext, job: CrawlJob, { summary, report, error }: Round): void {
  terminal.endProgress('crawl');
  if (summary && !error)
    terminal.log(...describeSummary(summary, job.settings.maxPages), ...(report ? [describeIndexReport(report)] : []));
}

/** Other errors than the disk's, such as a wrong setting or damaged data, need the owner before anything is served. */
async function canServe({ setup }: CrawlJob, { error, summary }: Round, isDiskError: boolean): Promise<boolean> {
  if (!error) return summary?.pages !== 0;
  return isDiskError && Boolean((await setup.reports.status()).index?.pages);
}
