import {
  type Cluster,
  DamagedDataError,
  InputError,
  type LogDamage,
  LogSubscription,
  PageLogReader,
  reportSettings,
  SqlPageStore,
  SqlPageWriter,
} from '../../../common/index.js';
import { copyCrawl, FolderBackend, type MoveSteps } from '../../../crawler/index.js';
import { findLoss } from '../../app/findLoss.js';
import { FolderNotes } from '../../app/notes/FolderNotes.js';
import { SearchEdits } from '../../app/notes/SearchEdits.js';
import type { CommandContext } from '../CommandContext.js';
import { formatCount } from '../format.js';
import { describeIndexReport } from '../indexText.js';
import { formatNextCommand } from '../nextCommand.js';

const INTERRUPTED = 130;

export async function run(context: CommandContext): Promise<void> {
  const { data, setup, terminal } = context;
  const { json } = context.settings.read(reportSettings);
  if (!setup.cluster)
    throw new InputError('There is no cluster to move into. Give --redis, --rabbitmq, --mysql and --opensearch.');
  if (!data.hasCrawl())
    throw new InputError(`Nothing has been crawled into ${data.root}. Name the folder to move with --data.`);
  const loss = findLoss(data);
  if (loss) throw new DamagedDataError(loss.message);
  const signal = context.stopSignal();
  const damage: LogDamage[] = [];
  // First, so that no service turns out to be down when the copying is done.
  const indexer = await context.application.openIndexer(setup);
  try {
    const pages = await copyCrawl(
      new FolderBackend(data),
      await setup.backend(signal),
      moveSteps(context, setup.cluster, damage, signal),
      signal,
    );
    await new SearchEdits(new FolderNotes(data)).copyTo(context.application.edits);
    terminal.endProgress('migrate');
    terminal.log(
      `Copied ${formatCount(pages, 'page')} and the frontier into ${setup.label}. ${data.root} is no longer used, and still whole.`,
    );
    const report = await indexer.update({ signal });
    terminal.log(describeIndexReport(report), `Next: ${formatNextCommand(context, 'serve')}`);
    if (json) terminal.report(true, { pages, indexed: report.pages }, []);
  } catch (error) {
    if (!signal.aborted || error !== signal.reason) throw error;
    terminal.log('Stopped. Run the same command to go on.');
    process.exitCode = INTERRUPTED;
  } finally {
    terminal.endProgress('migrate');
    await indexer.close();
  }
  if (damage.length > 0)
    throw new DamagedDataError(
      `${damage[0].path} is damaged, and what was lost there is not in the cluster. Run: ${formatNextCommand(context, 'crawl', '--refresh')}`,
    );
}

/** The pages go straight into the store, from which the index is then built. */
function moveSteps(
  { data, terminal }: CommandContext,
  cluster: Cluster,
  damage: LogDamage[],
  signal: AbortSignal,
): MoveSteps {
  const log = new PageLogReader(data);
  const writer = new SqlPageWriter(cluster.sql);
  let pages = 0;
  return {
    identify: () => `${log.position()?.id} ${log.position()?.lastSequence}`,
    hasPages: async () => !(await new SqlPageStore(cluster.sql).isEmpty()),
    copyPages: () =>
      new LogSubscription(log, (place) => damage.push(place)).drain(async (records) => {
        await writer.write(records);
        pages += records.filter(({ kind }) => kind === 'page').length;
        terminal.progress('migrate', `Copying: ${formatCount(pages, 'page')}`);
      }, signal),
  };
}
