import { DamagedDataError, InputError, generalSettings } from '../../common/index.js';
import type { Setup } from '../app/Setup.js';
import type { CommandContext } from './CommandContext.js';
import { formatCommand } from './format.js';

const quoted = (path: string): string => (/^[\w./:\\-]+$/.test(path) ? path : JSON.stringify(path));

/** A command for the same data folder and settings file as this one. Service URLs may hold secrets, and are left out. */
export function formatNextCommand({ settings, setup }: CommandContext, name: string, ...parameters: string[]): string {
  const given = Object.entries(settings.read(generalSettings)).filter(
    ([flag]) => settings.overridesFile(flag) && !(flag === 'data' && setup.cluster),
  );
  return formatCommand(name, ...parameters, ...given.flatMap(([flag, path]) => [`--${flag}`, quoted(path as string)]));
}

/** For a command that can do its work with a part of the data folder missing. Few need the crawler's state. */
export function warnOfLoss({ setup, terminal }: CommandContext, { needsCrawlState = false } = {}): void {
  const loss = setup.current().loss();
  if (loss && (loss.hidesPages || needsCrawlState)) terminal.log(loss.message);
}

/** The set-up to read, for a command that needs the stored pages. */
export async function crawledSetup(context: CommandContext): Promise<Setup> {
  const setup = await usedSetup(context);
  const loss = setup.loss();
  if (loss?.hidesPages) throw new DamagedDataError(loss.message);
  return setup;
}

/** The set-up to read, for a command that makes no sense before the first crawl. */
export async function usedSetup(context: CommandContext): Promise<Setup> {
  const setup = context.setup.current();
  if (await setup.hasCrawl()) return setup;
  throw new InputError(
    `Nothing has been crawled into ${setup.label} yet. Run: ${formatNextCommand(context, 'crawl', 'https://example.org')}`,
  );
}
