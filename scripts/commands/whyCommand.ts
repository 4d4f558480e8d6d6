import { reportSettings } from '../../common/index.js';
import type { CommandContext } from '../cli/CommandContext.js';
import { crawledFolder } from '../cli/nextCommand.js';
import { FolderReports } from '../wiring/FolderReports.js';

export async function run(context: CommandContext): Promise<void> {
  const { json } = context.settings.read(reportSettings);
  const answer = await new FolderReports(crawledFolder(context)).why(context.operands[0]);
  context.terminal.report(json, answer, [answer.url, ...answer.story.map((sentence) => `  ${sentence}`)]);
}
