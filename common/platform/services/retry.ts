import { setTimeout as sleep } from 'node:timers/promises';
import { ServiceError } from '../errors.js';

const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 2000;
const REMINDER_MS = 30_000;

/** How a worker sits out the failure of a service. */
export interface RetryOptions {
  /** Once it is aborted, the failure is thrown. */
  signal?: AbortSignal;
  notify?: (notice: string) => void;
  /** A failure that is over within this time is not told. */
  quietMs?: number;
}

/** Repeats work that fails with ServiceError until it succeeds. The work must be safe to repeat. */
export async function retry<Result>(
  work: () => Promise<Result>,
  { signal, notify, quietMs = 0 }: RetryOptions,
): Promise<Result> {
  let tellAt = performance.now() + quietMs;
  for (let waitMs = FIRST_WAIT_MS; ; waitMs = Math.min(waitMs * 2, LONGEST_WAIT_MS)) {
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof ServiceError) || signal?.aborted) throw error;
      if (performance.now() >= tellAt) {
        tellAt = performance.now() + REMINDER_MS;
        notify?.(`${error.message} Trying again meanwhile.`);
      }
      await pause(waitMs, signal);
    }
  }
}

/** Ends early, without an error, when the signal is aborted. */
export async function pause(ms: number, signal?: AbortSignal): Promise<void> {
  await sleep(ms, undefined, { signal }).catch(() => undefined);
}

/** Like `Promise.all`, but after a failure nothing is still under way. */
export async function allOver<Results extends readonly unknown[] | []>(
  work: Results,
): Promise<{ -readonly [Each in keyof Results]: Awaited<Results[Each]> }> {
  await Promise.allSettled(work);
  return Promise.all(work);
}
