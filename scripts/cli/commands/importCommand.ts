import { pageLimitSettings, reportSettings, threadSettings } from '../../../common/index.js';
import { importWarc } from '../../../crawler/index.js';
import type { CommandContext } from '../CommandContext.js';
import { describeSkipped } from '../crawlText.js';
import { formatCount, formatNumber } from '../format.js';
import { formatNextCommand } from '../nextCommand.js';

export async function run(context: CommandContext): Promise<void> {
  const { operands, setup, terminal } = context;
  const settings = context.settings.read({ ...pageLimitSettings, ...threadSettings, ...reportSettings });
  const showProgress = (pages: number): void => terminal.progress('import', formatCount(pages, 'page'));
  const summary = await setup
    .change((backend) => importWarc(backend, operands, settings, showProgress), { isImport: true })
    .finally(() => terminal.endProgress('import'));
  terminal.report(settings.json, summary, [
    `The store holds ${formatCount(summary.pages, 'page')} (+${formatNumber(summary.added)}).`,
    ...describeSkipped(summary.skipped),
  ]);
  terminal.log(`Next: ${formatNextCommand(context, 'index')}`);
}
