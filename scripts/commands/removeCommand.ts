import { setTimeout as sleep } from 'node:timers/promises';
import { BusyError, type DataFolder, PageLogReader, removeSettings, reportSettings } from '../../common/index.js';
import { describeRemoval, parseRemoval, type RemovalResult, removePages } from '../../crawler/index.js';
import { readIndexFacts } from '../../indexer/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { formatCount } from '../cli/format.js';
import { crawledFolder, formatNextCommand } from '../cli/nextCommand.js';
import { openIndexer } from '../wiring/indexing.js';

const POLL_MS = 200;

export async function run(context: CommandContext): Promise<void> {
  const { json, prefix, undo } = context.settings.read({ ...removeSettings, ...reportSettings });
  const removals = context.operands.map((target) => parseRemoval(target, prefix));
  const data = crawledFolder(context);
  const result = await removePages(data, { removals, undo });
  if (!undo) await updateIndex(context, data);
  context.terminal.report(json, result, undo ? describeUndoing(context, result) : describeRemoving(context, result));
}

/** Resolves when searches no longer find the pages, whether this process indexes or another does. */
async function updateIndex(context: CommandContext, data: DataFolder): Promise<void> {
  const removedAt = new PageLogReader(data).position()?.lastSequence ?? 0;
  for (let hasWaited = false; ; hasWaited = true) {
    const indexer = await openIndexer(context, data).catch((error: Error) =>
      error instanceof BusyError ? undefined : Promise.reject(error),
    );
    try {
      const facts = readIndexFacts(data, 0);
      if (indexer) return void (facts && (await indexer.update({ purge: true })));
      if (facts?.isFinished && facts.sequence >= removedAt) return;
    } finally {
      await indexer?.close();
    }
    if (!hasWaited) context.terminal.log('Waiting for the running indexer...');
    await sleep(POLL_MS);
  }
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
