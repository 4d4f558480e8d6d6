import { removeSettings, reportSettings } from '../../../common/index.js';
import { describeRemoval, parseRemoval, type RemovalResult, removePages } from '../../../crawler/index.js';
import type { CommandContext } from '../CommandContext.js';
import { formatCount } from '../format.js';
import { crawledSetup, formatNextCommand } from '../nextCommand.js';

export async function run(context: CommandContext): Promise<void> {
  const { json, prefix, undo } = context.settings.read({ ...removeSettings, ...reportSettings });
  const removals = context.operands.map((target) => parseRemoval(target, prefix));
  const setup = await crawledSetup(context);
  const result = await setup.change((backend) => removePages(backend, { removals, undo }));
  if (!undo) await setup.purgeIndex(() => context.application.openIndexer(setup));
  context.terminal.report(json, result, undo ? describeUndoing(context, result) : describeRemoving(context, result));
}

function describeRemoving(context: CommandContext, { removed, pages, changed, stillStored }: RemovalResult): string[] {
  return [
    `${removed === 0 ? 'No stored page matched' : `Removed ${formatCount(removed, 'page')}`}; the store holds ${formatCount(pages, 'page')}. No crawl or import will bring back:`,
    ...changed.map((removal) => `  ${describeRemoval(removal)}${removal.copyOf ? ' (the same page)' : ''}`),
    ...stillStored.map((url) => `That only led to ${url}, which is still stored. Name it to remove it too.`),
    ...(removed > 0 && changed.some(({ kind }) => kind !== 'url')
      ? [`Copies at other addresses, if any, are stored by the next: ${formatNextCommand(context, 'crawl')}`]
      : []),
  ];
}

function describeUndoing(context: CommandContext, { changed }: RemovalResult): string[] {
  if (changed.length === 0) return ['Nothing was removed under that name. `why URL` tells which removal covers a URL.'];
  return [
    'No longer kept out:',
    ...changed.map((removal) => `  ${describeRemoval(removal)}`),
    `To fetch the pages again, run: ${formatNextCommand(context, 'crawl')}`,
  ];
}
