import { setFlagsFromString } from 'node:v8';

/**
 * Sets up V8 for a process that only crawls or indexes. Every core is busy then, so what V8 does in the background
 * is not free. By default the buffers that pass through a small heap cause a full collection several times a second,
 * and each thread spends seconds on compiling large inlined functions.
 */
export function tuneForBatchWork(): void {
  setFlagsFromString('--heap-growing-percent=400');
  setFlagsFromString('--max-inlined-bytecode-size-cumulative=200');
}
