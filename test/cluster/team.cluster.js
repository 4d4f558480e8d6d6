import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { dowserJson, eventually } from '../support/cli.js';
import { page, redirect, serveSite, shortestGap } from '../support/sites.js';
import { lone, newCluster } from './services.js';
import {
  embeddedRun,
  indexedIn,
  indexHas,
  jsonOn,
  pagesOf,
  serveWeb,
  startCrawlers,
  startOn,
  storedIn,
  summariesOf,
} from './web.js';

/** A site logs a request when its busy process gets to it, which can be this much after it was sent. */
const LOGGING_JITTER_MS = 60;

describe('three crawlers and two indexers', () => {
  for (const [name, overrides] of Object.entries({ 'a Redis Cluster': {}, 'one Redis': { redis: lone.urls.redis } })) {
    it(`store and index the same pages as the embedded run, on ${name}, and keep to the delay`, async () => {
      const web = await serveWeb(7, 25);
      const expected = await embeddedRun(web);
      const cluster = newCluster(overrides);
      const indexers = [1, 2].map(() => startOn(cluster, 'index', '--follow'));
      const crawlers = startCrawlers(cluster, 3, ...web.seeds, '--delay', 0.4);
      const status = await eventually(async () => {
        const now = await jsonOn(cluster, 'status');
        return now.cluster.workers.length === 5 && now.crawl?.running && now;
      });
      expect(status.cluster.workers.map(({ pid }) => pid)).to.have.members(
        [...crawlers, ...indexers].map(({ pid }) => pid),
      );
      expect(status.cluster.queues).to.have.keys('store', 'index', 'reindex', 'dead');

      const summaries = await summariesOf(crawlers);
      for (const summary of summaries) expect(summary).to.include({ pages: expected.pages, end: 'finished' });
      for (const { visited } of summaries) expect(visited).to.be.above(10);
      expect(await storedIn(cluster)).to.eql(expected.contents);
      for (const site of web.sites) {
        expect(shortestGap(site.requests), site.host).to.be.above(400 - LOGGING_JITTER_MS);
        expect(site.paths().filter((path) => path.startsWith('/p/'))).to.have.length(25);
        expect(site.paths()).to.not.include('/secret');
      }

      await indexHas(cluster, expected.contents);
      await eventually(async () => (await jsonOn(cluster, 'status')).index.isFinished, 90_000);
      await dowserJson(['index', '--data', expected.data]);
      const topPages = ({ index }) => index.topPages.map(({ pageRank }) => pageRank.toFixed(2));
      const [own, embedded] = [await jsonOn(cluster, 'status'), await dowserJson(['status', '--data', expected.data])];
      expect(topPages(own)).to.eql(topPages(embedded));
      expect(own.crawl.statuses).to.eql(embedded.crawl.statuses);
      expect(await jsonOn(cluster, 'check')).to.include({ ok: true, pages: expected.pages });
      for (const indexer of indexers) indexer.kill('SIGTERM');
      for (const { finished } of indexers) expect((await finished).code).to.equal(0);
      expect((await jsonOn(cluster, 'status')).cluster.workers).to.eql([]);
    });
  }
});

describe('several crawlers', () => {
  it('stop exactly at the page limit, and go on from there', async () => {
    const web = await serveWeb(6, 60, 20);
    const cluster = newCluster();
    const flags = [...web.seeds, '--per-host', 2, '--exclude', '/away', '--exclude', '/bounce'];
    for (const limit of [101, 230]) {
      const summaries = await summariesOf(startCrawlers(cluster, 3, ...flags, '--max-pages', limit));
      expect(summaries.map(({ pages, end }) => `${pages} ${end}`)).to.eql(Array(3).fill(`${limit} page-limit`));
      expect(pagesOf(await storedIn(cluster))).to.have.length(limit);
    }
  });

  it('store a content once when they meet it at the same moment, and bring a copy back when it goes', async () => {
    const names = Array.from(
      { length: 40 },
      (_, at) => `/${String.fromCharCode(97 + (at % 26), 97 + Math.floor(at / 26))}`,
    );
    const held = [];
    // Each page is answered on all three hosts at once.
    const together = (name) => () =>
      new Promise((resolve) => {
        if (held.push(() => resolve(page(`text of ${name}`))) === 3) for (const answer of held.splice(0)) answer();
      });
    const cluster = newCluster();
    const sites = await Promise.all(
      [0, 1, 2].map(() => serveSite(Object.fromEntries(names.map((name) => [name, together(name)])))),
    );
    // A chain of pages keeps each host busy until every crawler has one.
    let isSpread = false;
    const chain =
      (site) =>
      async ({ url }) => {
        isSpread ||= (await leaseHolders(cluster)) === 3;
        return sleep(50, page(`chain ${site.port} ${url}`, ...(isSpread ? names : [`/?${randomUUID()}`])));
      };
    for (const site of sites) site.routes['*'] = chain(site);
    await summariesOf(
      startCrawlers(cluster, 3, '--per-host', 1, '--trap-limit', 0, ...sites.map((site) => site.url())),
    );
    const best = sites.map((site) => site.origin).sort((a, b) => a.length - b.length || (a < b ? -1 : 1));
    const stored = await storedIn(cluster);
    for (const name of names)
      expect(best.map((origin) => stored[origin + name])).to.eql([
        page(`text of ${name}`),
        ...Array(2).fill(`-> ${best[0]}${name}`),
      ]);

    for (const site of sites) for (const name of names) site.routes[name] = page(`text of ${name}`);
    sites.find(({ origin }) => origin === best[0]).routes[names[0]] = { status: 404 };
    await summariesOf(startCrawlers(cluster, 2, '--refresh', '--trap-limit', 0));
    expect((await storedIn(cluster))[best[1] + names[0]]).to.equal(page(`text of ${names[0]}`));
  });

  it('let the redirects of all their seeds join the scope', async () => {
    const targets = await Promise.all(
      [0, 1, 2, 3].map((at) =>
        serveSite({ '/': page(`home ${'abcd'[at]}`, '/deep'), '/deep': page(`deep ${'abcd'[at]}`) }),
      ),
    );
    const seeds = await Promise.all(
      targets.map((target) => serveSite({ '/': () => sleep(1500, redirect(target.url(), 301)) })),
    );
    const cluster = newCluster();
    await summariesOf(startCrawlers(cluster, 3, ...seeds.map((seed) => seed.url())));
    expect(pagesOf(await storedIn(cluster))).to.have.members(
      targets.flatMap((target) => [target.url(), target.url('/deep')]),
    );
  });

  it('pause for a removal, which holds for what they were about to fetch', async () => {
    const web = await serveWeb(4, 40);
    const cluster = newCluster();
    const crawlers = startCrawlers(cluster, 2, ...web.seeds, '--delay', 0.2);
    const [victim] = web.sites;
    await eventually(() => victim.paths().length > 8);
    await jsonOn(cluster, 'index');
    expect((await jsonOn(cluster, 'remove', victim.host)).removed).to.be.above(0);
    const isVictims = (url) => url.startsWith(victim.url());
    expect((await indexedIn(cluster)).filter(isVictims)).to.eql([]);
    await summariesOf(crawlers);
    const pages = pagesOf(await storedIn(cluster));
    expect(pages.filter(isVictims)).to.eql([]);
    expect(pages.filter((url) => url.includes('/p/'))).to.have.length(120);
    const [{ parts }] = await cluster.sql.query(
      'SELECT COUNT(*) AS parts FROM page_parts JOIN urls USING (id) WHERE url LIKE ?',
      `${victim.url()}%`,
    );
    expect(parts).to.equal(0);
  });

  it('wait while the index queue is full, and go on when an indexer starts', async () => {
    const web = await serveWeb(2, 150, 20);
    const cluster = newCluster({ maxBacklog: 20 });
    const crawlers = startCrawlers(cluster, 1, ...web.seeds, '--per-host', 1);
    await eventually(() => crawlers[0].stderr.includes('index --follow'));
    await sleep(500);
    const requests = web.requests();
    await sleep(1000);
    expect(web.requests()).to.equal(requests).and.be.below(150);
    startOn(cluster, 'index', '--follow');
    expect((await summariesOf(crawlers))[0].pages).to.be.above(300);
  });
});

async function leaseHolders({ redis }) {
  return new Set(await redis.call(['hvals', `${redis.base('crawl')}leases`])).size;
}
