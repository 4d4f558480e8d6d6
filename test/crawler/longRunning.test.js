import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { DataFolder } from '#dist/common/index.js';
import { checkStore, readCrawlStatus } from '#dist/crawler/index.js';
import { CrawlStore } from '#dist/crawler/state/CrawlStore.js';
import { inlineParsers, TestCrawl } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

const quick = { parsers: inlineParsers };
const YEAR_MS = 365 * 86_400_000;

describe('crawling: for months', () => {
  it("finds and names a flipped byte anywhere in the database's tables, and crawls no further on it", async () => {
    const links = Array.from({ length: 150 }, (_, at) => `/${at}`);
    const site = await serveSite({ '/': page('home', ...links), '*': ({ url }) => page(`at ${url}`) });
    const { data } = await new TestCrawl().run(site.url(), {}, quick);
    // Opening the database again turns its log into a table.
    expect((await checkStore(data)).problems).to.eql([]);
    const folder = join(data.crawl, 'database');
    const [table] = readdirSync(folder).filter((name) => name.endsWith('.ldb'));
    const intact = readFileSync(join(folder, table));
    const flipped = (at, bit) => intact.map((byte, index) => (index === at ? byte ^ (1 << bit) : byte));
    const places = fc.sample(fc.tuple(fc.nat(intact.length - 49), fc.nat(7)), { seed: 3, numRuns: 30 });
    for (const [at, bit] of [...places, [intact.length - 48, 0], [intact.length - 1, 0]]) {
      writeFileSync(join(folder, table), flipped(at, bit));
      expect((await checkStore(data)).problems.join(), `byte ${at}`)
        .to.include('database is damaged')
        .and.include(table);
    }
    const refusal = await new TestCrawl(data).run([], {}, quick).catch((error) => error);
    expect(refusal.message).to.include('export');
    writeFileSync(join(folder, table), intact.subarray(0, intact.length >> 1));
    expect((await checkStore(data)).problems.join()).to.match(/database/);
  });

  it("tells damage in the database's log from the torn end that a crash leaves", async () => {
    const site = await serveSite({ '/': page('home', '/a'), '/a': page('a') });
    const { data } = await new TestCrawl().run(site.url(), {}, quick);
    const problemsAfter = async (change) => {
      const copy = temporaryFolder();
      cpSync(data.root, copy, { recursive: true });
      const folder = join(copy, 'crawl', 'database');
      const log = join(
        folder,
        readdirSync(folder).find((name) => name.endsWith('.log')),
      );
      writeFileSync(log, change(readFileSync(log)));
      return (await checkStore(new DataFolder(copy))).problems.join();
    };
    expect(await problemsAfter((log) => log.fill(log[30] ^ 1, 30, 31))).to.include('database is damaged');
    expect(await problemsAfter((log) => Buffer.concat([log, log.subarray(0, 20)]))).to.equal('');
  });

  it('forgets a pause that was noted while the clock was a year ahead, and keeps one within the cap', async () => {
    for (const [pauseMs, pages] of [
      [YEAR_MS, 1],
      [3600_000, 0],
    ]) {
      const site = await serveSite({ '/': page('home') });
      const crawl = new TestCrawl();
      const store = await CrawlStore.open(crawl.backend);
      store.database.put(`pace:${site.host}`, { crawlDelayMs: 0, notBefore: Date.now() + pauseMs });
      await store.commit().finally(() => store.close());
      expect((await crawl.run(site.url(), {}, quick)).summary.pages).to.equal(pages);
    }
  });

  it('writes a status whose size does not depend on the seeds, and their list only when it changes', async () => {
    const site = await serveSite({ '*': ({ url }) => page(`at ${url}`) });
    const seeds = Array.from({ length: 3000 }, (_, at) => site.url(`/${at}`));
    const { data } = await new TestCrawl().run(seeds, { maxPages: 1 }, quick);
    const named = (start) => readdirSync(data.crawl).filter((name) => name.startsWith(start));
    for (const name of named('status-')) expect(statSync(join(data.crawl, name)).size).to.be.below(2000);
    expect(named('plan-')).to.eql(['plan-1.json']);
    expect(readCrawlStatus(data).plan.seeds).to.have.length(3000);
  });
});
