import { InputError, type DataFolder } from '../../common/index.js';
import type { CommandContext } from './CommandContext.js';
import { formatCommand } from './format.js';

/** A command for the same data folder as this one. */
export function formatNextCommand({ settings, data }: CommandContext, name: string, ...parameters: string[]): string {
  const folder = /^[\w./:\\-]+$/.test(data.root) ? data.root : JSON.stringify(data.root);
  return formatCommand(name, ...parameters, ...(settings.overridesFile('data') ? ['--data', folder] : []));
}

/** The folder to read, for a command that makes no sense before the first crawl. */
export function crawledFolder(context: CommandContext): DataFolder {
  const data = context.data.current();
  if (data.hasCrawl()) return data;
  throw new InputError(
    `Nothing has been crawled into ${data.root} yet. Run: ${formatNextCommand(context, 'crawl', 'https://example.org')}`,
  );
}
