import { InputError, generalSettings } from '../../common/index.js';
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

/** The set-up to read, for a command that makes no sense before the first crawl. */
export async function crawledSetup(context: CommandContext): Promise<Setup> {
  const setup = context.setup.current();
  if (await setup.hasCrawl()) return setup;
  throw new InputError(
    `Nothing has been crawled into ${setup.label} yet. Run: ${formatNextCommand(context, 'crawl', 'https://example.org')}`,
  );
}
