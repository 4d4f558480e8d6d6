// Loaded into each thread of a measured command. Every few seconds it collects garbage, and notes what is left.
import { appendFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { isMainThread, threadId } from 'node:worker_threads';

const SAMPLE_MS = 3000;

export interface MemorySample {
  thread: number;
  liveBytes: number;
  peakResidentBytes: number;
}

setFlagsFromString('--expose-gc');
const collect = runInNewContext('gc') as () => void;

function sample(): void {
  // The second collection waits for the buffers that the first has let go.
  collect();
  collect();
  // `external` has the memory of WebAssembly as well as that of buffers.
  const { heapUsed, external } = process.memoryUsage();
  const line: MemorySample = {
    thread: threadId,
    liveBytes: heapUsed + external,
    peakResidentBytes: process.resourceUsage().maxRSS * 1024,
  };
  appendFileSync(process.env.MEMORY_SAMPLES as string, `${JSON.stringify(line)}\n`);
}

setInterval(sample, SAMPLE_MS).unref();
if (isMainThread) process.on('exit', sample);
