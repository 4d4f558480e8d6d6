import { parentPort, workerData } from 'node:worker_threads';
import { Cluster, errorMessage, type RedisCommand } from '../../../common/index.js';
import type { ReaderAnswer, ReaderSetup } from './BlockingReader.js';

const { settings, port, signal } = workerData as ReaderSetup;
const { redis } = new Cluster(settings);

function answer(message: ReaderAnswer): void {
  port.postMessage(message);
  Atomics.store(signal, 0, 1);
  Atomics.notify(signal, 0);
}

port.on('message', (command: RedisCommand) => {
  redis.call(command).then(
    (reply) => answer({ reply }),
    (error) => answer({ failure: errorMessage(error) }),
  );
});
// A failure here shows again in the first read.
void redis
  .call(['ping'])
  .catch(() => undefined)
  .then(() => parentPort?.postMessage('ready'));
