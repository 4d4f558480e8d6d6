import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect } from 'chai';
import { BlockingReader } from '#dist/crawler/state/redis/BlockingReader.js';
import { newCluster } from './services.js';

describe('reading from Redis within a decision', () => {
  it('gives each question its own answer, also when it is woken too early', async () => {
    const reader = await BlockingReader.open(newCluster());
    const waker = new Worker(
      `const { workerData } = require('node:worker_threads'); for (;;) Atomics.notify(workerData, 0);`,
      { eval: true, workerData: reader.signal },
    );
    try {
      await once(waker, 'online');
      for (let number = 0; number < 300; number++) expect(reader.call(['echo', number])).to.equal(String(number));
    } finally {
      await Promise.all([waker.terminate(), reader.close()]);
    }
  });
});
