import { once } from 'node:events';
import type { CommandContext } from '../CommandContext.js';
import { startServing } from '../serving.js';

export async function run(context: CommandContext): Promise<void> {
  const stop = context.stopSignal();
  const server = await startServing(context);
  if (!stop.aborted) await once(stop, 'abort');
  await server.close();
}
