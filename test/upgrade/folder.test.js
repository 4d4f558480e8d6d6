import { expect } from 'chai';
import { ALL, INDEXED, PRIVATE, PUBLIC, serveFixtureWeb, STORED } from '../fixtures/release-0.1/web.js';
import { dowserJson } from '../support/cli.js';
import {
  copyReleasedFolder,
  expectCrawlCarriesOn,
  expectRefreshKeepsAll,
  expectServed,
  expectSound,
  expectStatuses,
  expectStored,
} from './releasedData.js';
import { UpgradeKillTrial } from './UpgradeKillTrial.js';

describe('a data folder that release 0.1 wrote', function () {
  this.timeout(120_000);
  const untouched = (env) => ({ cwd: copyReleasedFolder(), env });

  it('opens whole, whichever command comes first', async () => {
    const [{ crawl }] = await Promise.all([
      dowserJson(['status'], untouched()),
      expectSound(STORED, untouched()),
      expectStored(STORED, untouched()),
      expectStatuses(untouched()),
    ]);
    expect(crawl.hosts.map(({ host, pages, queued }) => [`http://${host}`, pages, queued])).to.eql([
      [PUBLIC, 10, 1],
      [PRIVATE, 2, 0],
    ]);
  });

  it('is served with no step by hand, and its private pages stay private', () => expectServed(INDEXED, untouched()));

  it('carries its crawl on without fetching a stored page again', async () => {
    const web = await serveFixtureWeb();
    const options = untouched(web.env);
    await expectCrawlCarriesOn(web, options);
    await expectStored(ALL, options);
  });

  it('loses nothing in a refresh of unchanged pages', async () => {
    const web = await serveFixtureWeb();
    const options = untouched(web.env);
    await expectRefreshKeepsAll(web, options);
    await dowserJson(['index', '--threads', 1], options);
    await Promise.all([expectSound(ALL, options), expectServed(ALL, options)]);
  });

  for (const name of ['crawl', 'index']) {
    it(`loses nothing when the first ${name} is killed halfway`, async () => {
      const trial = new UpgradeKillTrial([name, '--threads', 1]);
      expect(await trial.killAt(Math.ceil((await trial.countWrites()) / 2)), 'killed').to.equal(true);
    });
  }
});
