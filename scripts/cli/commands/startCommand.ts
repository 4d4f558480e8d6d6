import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { DataFolder, indexRunSettings, InputError, MemoryFileSystem, startSettings } from '../../../common/index.js';
import type { CrawlSummary } from '../../../crawler/index.js';
import type { CommandContext } from '../CommandContext.js';
import { crawlFailure, describeSummary, ownSiteHint } from '../crawlText.js';
import { describeFailure } from '../describeFailure.js';
import { describeIndexReport } from '../indexText.js';
import { type PreparedCrawl, prepareCrawl } from '../../app/crawling.js';
import { FolderSetup } from '../../app/FolderSetup.js';
import { openIndexer } from '../../app/indexing.js';
import { startServing } from '../../app/serving.js';
import type { OpenIndexer } from '../../app/Setup.js';

export async function run(given: CommandContext): Promise<void> {
  const { memory, every } = given.settings.read(startSettings);
  const context = memory ? inMemory(given) : given;
  const crawl = await prepareCrawl(context);
  const stop = context.stopSignal();
  const server = await startServing(context, 'start');
  try {
    const keeper = new SiteKeeper(context, crawl, server.searchPage, stop);
    await keeper.firstRound();
    while (every !== undefined && !stop.aborted) {
      context.terminal.log(`The next refresh is at ${new Date(Date.now() + every).toLocaleString('sv')}.`);
      await sleep(every, undefined, { signal: stop }).then(
        () => keeper.refresh(),
        () => undefined,
      );
    }
    if (!stop.aborted) await once(stop, 'abort');
  } finally {
    await server.close();
  }
}

function inMemory(context: CommandContext): CommandContext {
  if (context.setup.cluster) throw new InputError('--memory does not go with a cluster. Leave out one of the two.');
  const data = new DataFolder(context.data.root, new MemoryFileSystem());
  return { ...context, data, setup: new FolderSetup(data) };
}

/** Runs the crawls behind a server, each with an indexer that follows it. Between them it holds no lock. */
class SiteKeeper {
  constructor(
    private readonly context: CommandContext,
    private readonly crawl: PreparedCrawl,
    private readonly searchPage: string,
    private readonly stop: AbortSignal,
  ) {}

  /** Throws if there is nothing to serve. With --every, a refresh that fell due while it was not running is made up. */
  async firstRound(): Promise<void> {
    const { settings, terminal } = this.context;
    const { rebuild, every } = settings.read({ ...indexRunSettings, ...startSettings });
    const lastCrawledAt = (await (await this.crawl.setup.home()).readStatus())?.status.updatedAt ?? Date.now();
    const summary = await this.round(
      this.crawl.settings.refresh || Date.now() - lastCrawledAt > (every ?? Infinity),
      rebuild,
    );
    if (this.stop.aborted) return;
    const failure = crawlFailure(summary);
    if (failure && summary.pages === 0) throw failure;
    if (failure) terminal.log(failure.message);
    terminal.log(
      `Ready: ${this.searchPage} (Ctrl-C stops it)`,
      ...(this.crawl.setup.holdsManual ? [ownSiteHint('start')] : []),
    );
  }

  /** Whatever goes wrong, the server goes on with the pages that it has. */
  async refresh(): Promise<void> {
    const failure = await this.round(true, false).then(crawlFailure, (error: unknown) => error);
    if (failure && !this.stop.aborted) this.context.terminal.log(describeFailure(failure));
  }

  private async round(refresh: boolean, rebuild: boolean): Promise<CrawlSummary> {
    const indexer = await openIndexer(this.context, this.crawl.setup);
    return this.crawlAndIndex(indexer, refresh, rebuild).finally(() => indexer.close());
  }

  private async crawlAndIndex(indexer: OpenIndexer, refresh: boolean, rebuild: boolean): Promise<CrawlSummary> {
    const { crawl, context, stop } = this;
    const [crawlEnded, indexEnded] = [new AbortController(), new AbortController()];
    const indexing = indexer
      .follow({ rebuild, signal: stop, finish: crawlEnded.signal })
      .finally(() => indexEnded.abort());
    const crawling = crawl
      .run(AbortSignal.any([stop, indexEnded.signal]), { settings: { ...crawl.settings, refresh } })
      .finally(() => crawlEnded.abort());
    await Promise.allSettled([crawling, indexing]);
    const [report, summary] = [await indexing, await crawling];
    context.terminal.log(
      ...describeSummary(summary, crawl.settings.maxPages),
      ...(report ? [describeIndexReport(report)] : []),
    );
    return summary;
  }
}
