import { existsSync } from 'node:fs';
import {
  type CrawlSettings,
  crawlSettings,
  InputError,
  pageLimitSettings,
  threadSettings,
} from '../../common/index.js';
import {
  crawl,
  type CrawlListener,
  type CrawlOptions,
  type CrawlSummary,
  parseSeeds,
  readSeedsFile,
  type SeedText,
} from '../../crawler/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { describePlan, describeProgress } from '../cli/crawlText.js';
import { crawlManual } from './manual.js';
import type { Setup } from './Setup.js';

const DEFAULT_SEEDS_FILE = 'seeds.txt';

export interface PreparedCrawl {
  /** The user's or, with no seeds at all, the manual's. */
  setup: Setup;
  settings: CrawlSettings;
  run(signal: AbortSignal, overrides?: Pick<CrawlOptions, 'settings'>): Promise<CrawlSummary>;
}

/** Reads and checks the settings and seeds, before anything is written. */
export async function prepareCrawl({
  operands,
  settings: sources,
  setup: own,
  terminal,
}: CommandContext): Promise<PreparedCrawl> {
  const settings = sources.read({ ...crawlSettings, ...pageLimitSettings, ...threadSettings });
  const seeds = parseSeeds(seedTexts(operands, settings.seeds), settings.baseUrl);
  const setup = (seeds.seeds.length === 0 && !(await own.hasCrawl()) ? own.manual() : own) ?? own;
  const isManual = setup.holdsManual;
  const listener: CrawlListener = {
    onPlan: (plan) =>
      terminal.log(...(isManual ? ['No seeds were given, so Dowser crawls its own manual.'] : describePlan(plan))),
    onNotice: (notice) => terminal.log(notice),
    onProgress: (progress) => terminal.progress('crawl', ...describeProgress(progress)),
  };
  const run: PreparedCrawl['run'] = (signal, overrides) => {
    const options = {
      settings,
      seeds,
      signal,
      listener,
      overridesSites: (name: string) => sources.overridesFile(name),
      variables: process.env,
      ...overrides,
    };
    setup.announce('crawler');
    return setup
      .change((home) => (isManual ? crawlManual : crawl)({ backend: home, ...options }), { signal })
      .finally(() => terminal.endProgress('crawl'));
  };
  return { setup, settings, run };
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
