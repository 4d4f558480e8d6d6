import { existsSync } from 'node:fs';
import { crawlSettings, InputError, pageLimitSettings, threadSettings } from '../../common/index.js';
import { type CrawlListener, parseSeeds, readSeedsFile, type SeedText } from '../../crawler/index.js';
import type { CrawlJob } from '../app/CrawlJob.js';
import { Steering } from '../app/Steering.js';
import type { CommandContext } from './CommandContext.js';
import { describePlan, describeProgress } from './crawlText.js';

const DEFAULT_SEEDS_FILE = 'seeds.txt';

/** The job that the command names, which then follows the settings file and, with `takesOrders`, the operator. */
export async function steerCrawl(context: CommandContext, takesOrders: boolean): Promise<Steering> {
  const { liveSettings, orders } = context.application;
  return new Steering(
    await prepareCrawl(context, false),
    (settings, hasSite) => prepareCrawl({ ...context, settings }, hasSite),
    liveSettings,
    takesOrders ? orders : undefined,
  );
}

/** Reads and checks the settings and seeds, before anything is written. With no seeds at all, the job is the manual. */
async function prepareCrawl(
  { operands, settings: sources, setup: own, terminal }: CommandContext,
  hasSite: boolean,
): Promise<CrawlJob> {
  const settings = sources.read({ ...crawlSettings, ...pageLimitSettings, ...threadSettings });
  const seeds = parseSeeds(seedTexts(operands, settings.seeds), settings.baseUrl);
  const setup = (seeds.seeds.length === 0 && !hasSite && !(await own.hasCrawl()) ? own.manual() : own) ?? own;
  const isManual = setup.holdsManual;
  const listener: CrawlListener = {
    onPlan: (plan) =>
      terminal.log(...(isManual ? ['No seeds were given, so Dowser crawls its own manual.'] : describePlan(plan))),
    onNotice: (notice) => terminal.log(notice),
    onProgress: (progress) => terminal.progress('crawl', ...describeProgress(progress)),
  };
  const overridesSites = (name: string): boolean => sources.overridesFile(name);
  return { setup, settings, seeds, listener, overridesSites, variables: process.env };
}

/** The default seeds file counts only when no seed is named in another way. */
function seedTexts(operands: readonly string[], seedsFile?: string): SeedText[] {
  const named = operands.map((text) => ({ text: text.trim(), source: 'seed', relativeTo: '.' }));
  if (seedsFile === undefined)
    return named.length === 0 && existsSync(DEFAULT_SEEDS_FILE) ? readSeedsFile(DEFAULT_SEEDS_FILE) : named;
  const all = [...named, ...readSeedsFile(seedsFile)];
  if (all.length === 0) throw new InputError(`${seedsFile} lists no seed. Put one URL on each line.`);
  return all;
}
