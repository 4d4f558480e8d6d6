import { InputError, searchSettings } from '../../common/index.js';
import { NoIndexError, type SearchService } from '../../ranker/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { crawledSetup, formatNextCommand } from '../cli/nextCommand.js';

/** For a command that searches and then ends. With no index yet, it fails with what to run. */
export async function withSearchService<Result>(
  context: CommandContext,
  use: (service: SearchService) => Promise<Result>,
): Promise<Result> {
  const service = await context.setup.openSearch(context.settings.read(searchSettings));
  try {
    return await use(service);
  } catch (error) {
    if (!(error instanceof NoIndexError)) throw error;
    const { label } = await crawledSetup(context);
    throw new InputError(`${label} has no index yet. Run: ${formatNextCommand(context, 'index')}`);
  } finally {
    service.close();
  }
}
