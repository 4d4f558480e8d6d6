import { BusyError, pause } from '../../common/index.js';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;

interface WaitOptions {
  signal?: AbortSignal;
  /** Called once, when the waiting begins. */
  onWait?: () => void;
  /** Whether the process that holds the lock has done the work meanwhile. */
  isDone?: () => Promise<boolean>;
}

/** Repeats work that finds its lock held by another process. Gives undefined if it was stopped, or done by the other. */
export async function waitForTurn<Result>(
  work: () => Promise<Result>,
  { signal, onWait, isDone }: WaitOptions,
): Promise<Result | undefined> {
  for (let waitMs = FIRST_WAIT_MS; !signal?.aborted; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof BusyError)) throw error;
    }
    if (await isDone?.()) break;
    if (waitMs === FIRST_WAIT_MS) onWait?.();
    await pause(waitMs, signal);
  }
  return undefined;
}
