// Loaded with --import. At the exit it writes the main thread's seconds of processor time to the file in PROBE_FILE.
import { readFileSync, writeFileSync } from 'node:fs';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) {
  process.on('exit', () => {
    const [nanoseconds] = readFileSync('/proc/thread-self/schedstat', 'utf8').split(' ');
    writeFileSync(process.env.PROBE_FILE as string, String(Number(nanoseconds) / 1e9));
  });
}
