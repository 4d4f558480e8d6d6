/** What the threads of Workers load. The bytes of a result move to the main thread uncopied. */
import type * as Piscina from 'piscina';
import { loadLate } from '../../../common/index.js';
import type { LinkTermsTask } from './linkTerms.js';
import * as tasks from './tasks.js';

const { move, transferableSymbol, valueSymbol } = loadLate<typeof Piscina>('piscina');

function moved(result: object, chunks: Uint8Array[]): unknown {
  return move({ [transferableSymbol]: chunks.map(({ buffer }) => buffer), [valueSymbol]: result } as never);
}

export async function segments(task: tasks.SegmentTask): Promise<unknown> {
  const built = await tasks.segments(task);
  // The pages leave too, or they would count towards this thread's next full collection.
  return moved(built, [task.bytes, ...built.segments.flat()]);
}

export function linkTerms(task: LinkTermsTask): unknown {
  const chunks = tasks.linkTerms(task);
  return moved(chunks, chunks);
}

/** Only has a thread start. */
export function wake(): void {}
