import { reportSettings } from '../../../common/index.js';
import type { CommandContext } from '../CommandContext.js';
import { crawledSetup } from '../nextCommand.js';

export async function run(context: CommandContext): Promise<void> {
  const { json } = context.settings.read(reportSettings);
  const answer = await (await crawledSetup(context)).reports.why(context.operands[0]);
  context.terminal.report(json, answer, [answer.url, ...answer.story.map((sentence) => `  ${sentence}`)]);
}
