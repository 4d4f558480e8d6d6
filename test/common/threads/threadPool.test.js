import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect } from 'chai';
import { JobTimeoutError, ThreadPool } from '#dist/common/index.js';
import { temporaryFolder } from '../../support/folders.js';

describe('a thread pool', () => {
  function slowlyLoadingPool() {
    const [module, mark] = [join(temporaryFolder(), 'job.mjs'), join(temporaryFolder(), 'loaded')];
    writeFileSync(
      module,
      `import { writeFileSync } from 'node:fs';
      const wait = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
      wait(200);
      writeFileSync(${JSON.stringify(mark)}, '');
      export default wait;`,
    );
    return {
      pool: new ThreadPool(pathToFileURL(module), { minThreads: 1, maxThreads: 1 }),
      hasLoaded: () => existsSync(mark),
    };
  }

  it('lets a thread load before it closes', async () => {
    const { pool, hasLoaded } = slowlyLoadingPool();
    await pool.close();
    expect(hasLoaded()).to.equal(true);
  });

  it('lets a thread load before a job times out, and then replaces it', async () => {
    const { pool, hasLoaded } = slowlyLoadingPool();
    expect(await pool.run(Infinity, { timeoutMs: 1 }).catch((error) => error)).to.be.instanceOf(JobTimeoutError);
    expect(hasLoaded()).to.equal(true);
    expect(await pool.run(0)).to.equal('timed-out');
    await pool.close();
  });
});
