import { InputError, querySettings, readCustomValue, reportSettings } from '../../../common/index.js';
import type { CommandContext } from '../CommandContext.js';
import { ownSiteHint } from '../crawlText.js';
import { describeResponse } from '../searchText.js';
import { withSearchService } from '../searching.js';

export async function run(context: CommandContext): Promise<void> {
  const { operands, settings, terminal } = context;
  const { json, verbatim, field = [], ...options } = settings.read({ ...querySettings, ...reportSettings });
  const query = operands.join(' ');
  if (query.trim() === '') throw new InputError('The query is empty. Give some words to search for.');
  const fields = Object.fromEntries(field.map(readCustomValue));
  // Whoever can read the data folder may see its private pages.
  const request = { ...options, fields, query, correct: !verbatim, facets: true, seesPrivate: true };
  const response = await withSearchService(context, (service) => service.search(request));
  terminal.report(json, response, describeResponse(response));
  if (response.isManual) terminal.log(ownSiteHint('crawl'));
}
