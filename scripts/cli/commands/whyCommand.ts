import { reportSettings } from '../../../common/index.js';
import type { CommandContext } from '../CommandContext.js';
import { crawledSetup, warnOfLoss } from '../nextCommand.js';

export async function run(context: CommandContext): Promise<void> {
  const { json } = context.settings.read(reportSettings);
  const setup = await crawledSetup(context);
  warnOfLoss(context, { needsCrawlState: true });
  const answer = await setup.reports.why(context.operands[0]);
  context.terminal.report(json, answer, [answer.url, ...answer.story.map((sentence) => `  ${sentence}`)]);
}
