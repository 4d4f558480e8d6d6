import { InputError, searchSettings } from '../../common/index.js';
import { NoIndexError, SearchService } from '../../ranker/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { crawledFolder, formatNextCommand } from '../cli/nextCommand.js';

/** For a command that searches and then ends. With no index yet, it fails with what to run. */
export async function withSearchService<Result>(
  context: CommandContext,
  use: (service: SearchService) => Promise<Result>,
): Promise<Result> {
  const service = SearchService.over(context.data, context.settings.read(searchSettings));
  try {
    return await use(service);
  } catch (error) {
    if (!(error instanceof NoIndexError)) throw error;
    const { root } = crawledFolder(context);
    throw new InputError(`${root} has no index yet. Run: ${formatNextCommand(context, 'index')}`);
  } finally {
    service.close();
  }
}
