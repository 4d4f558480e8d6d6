import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { readMeta, retry } from '#dist/common/index.js';
import { ClusterIndexer, PageIndex } from '#dist/indexer/index.js';
import { WEIGHING } from '#dist/ranker/index.js';
import { ALL, INDEXED, serveFixtureWeb, STORED } from '../fixtures/release-0.1/web.js';
import { dowserJson, startDowser } from '../support/cli.js';
import {
  expectCrawlCarriesOn,
  expectRefreshKeepsAll,
  expectServed,
  expectSound,
  expectStatuses,
  expectStored,
} from '../upgrade/releasedData.js';
import { loadReleasedCluster } from './releasedCluster.js';

describe('a cluster that release 0.1 wrote', () => {
  let web, cluster, options;
  beforeEach(async () => {
    [web, cluster] = await Promise.all([serveFixtureWeb(), loadReleasedCluster()]);
    options = { env: { ...web.env, ...cluster.env } };
  });

  async function expectAllAfterIndex() {
    await dowserJson(['index'], options);
    await Promise.all([expectStored(ALL, options), expectSound(ALL, options), expectServed(ALL, options)]);
  }

  it('is served with no step by hand, and its private pages stay private', () => expectServed(INDEXED, options));

  it('is served while its index has documents of both formats', async () => {
    const index = new PageIndex(cluster);
    const { id } = await readMeta(cluster.sql, 'identity');
    // Two indexers may set about the upgrade at once.
    await Promise.all([1, 2].map(() => retry(() => index.ensure(id), {})));
    const { storage, indexing } = await ClusterIndexer.open(cluster, {}, WEIGHING);
    await storage.drain();
    await indexing.drain();
    await index.refresh();
    expect(indexing.counts.indexed).to.be.within(1, STORED.length - 1);
    await expectServed(STORED, options);
  });

  it('opens whole, with the messages that were waiting', async () => {
    await expectStored(INDEXED, options);
    expect(await dowserJson(['index'], options)).to.include({ pages: STORED.length });
    await Promise.all([expectStored(STORED, options), expectStatuses(options), expectServed(STORED, options)]);
    expect((await dowserJson(['status'], options)).crawl.progress).to.include({ pages: STORED.length, queued: 1 });
    expect(await cluster.rabbit.lag('dead')).to.equal(0);
  });

  it('carries its crawl on without fetching a stored page again', async () => {
    await expectCrawlCarriesOn(web, options);
    await expectAllAfterIndex();
  });

  it('loses nothing in a refresh of unchanged pages', async () => {
    await expectRefreshKeepsAll(web, options);
    await expectAllAfterIndex();
  });

  it('loses nothing when its first commands are killed, each time a little later', async () => {
    for (const name of ['index', 'crawl']) {
      let kills = 0;
      for (let lifeMs = 300; ; lifeMs *= 1.3, kills++) {
        const command = startDowser([name, '--threads', 1], options);
        await Promise.race([command.finished, sleep(lifeMs)]);
        command.kill('SIGKILL');
        const { code, stderr } = await command.finished;
        if (code === 0) break;
        expect(code, stderr).to.equal('SIGKILL');
      }
      expect(kills, `kills of ${name}`).to.be.above(0);
    }
    for (const { url } of STORED) expect(web.requested).to.not.include(url);
    await expectAllAfterIndex();
  });
});
