import { InputError } from '../../common/index.js';
import { NoIndexError, type SearchService } from '../../ranker/index.js';
import type { CommandContext } from './CommandContext.js';
import { crawledSetup, formatNextCommand, warnOfLoss } from './nextCommand.js';

/** For a command that searches and then ends. With no index yet, it fails with what to run. */
export async function withSearchService<Result>(
  context: CommandContext,
  use: (service: SearchService) => Promise<Result>,
): Promise<Result> {
  warnOfLoss(context);
  const service = await context.application.openSearch();
  try {
    return await use(service);
  } catch (error) {
    if (!(error instanceof NoIndexError)) throw error;
    const { label } = await crawledSetup(context);
    throw new InputError(`${label} has no index yet. Run: ${formatNextCommand(context, 'index')}`);
  }
}
