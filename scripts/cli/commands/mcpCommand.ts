import { once } from 'node:events';
import { finished } from 'node:stream/promises';
import { siteSettings } from '../../../common/index.js';
import { serveAssistant } from '../../../interface/index.js';
import type { CommandContext } from '../CommandContext.js';
import { describeFailure } from '../describeFailure.js';
import { usedSetup, warnOfLoss } from '../nextCommand.js';

/** Standard output belongs to the protocol. It ends when the assistant closes its input. */
export async function run(context: CommandContext): Promise<void> {
  const { application, settings, setup, terminal } = context;
  const { name } = settings.read({ name: siteSettings.name });
  // Assistants start it in a folder of their own choosing, so a wrong --data is the likely mistake.
  await usedSetup(context);
  warnOfLoss(context);
  const searcher = application.liveSearch();
  const server = await serveAssistant({ searcher, pages: setup.pages }, name, describeFailure);
  terminal.log(`Serving ${setup.label} to an assistant, over standard input and output.`);
  await Promise.race([finished(process.stdin).catch(() => undefined), once(context.stopSignal(), 'abort')]);
  await server.close();
}
