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
/** At no delay, requests go out until word of a pause has come from the other crawler. */
const HANDOVER_MS = 1500;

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

  it('share what is left of the page limit with one that joins later', async () => {
    const endless = (name) => ({
      '*': ({ url }) =>
        page(`${name} ${Buffer.from(url).toString('base64url')}`, `/${randomUUID()}`, `/${randomUUID()}`),
    });
    const sites = await Promise.all(['a', 'b', 'c', 'd'].map((name) => serveSite(endless(name))));
    const cluster = newCluster();
    const flags = [...sites.map((site) => site.url()), '--max-pages', 200, '--delay', 0.15, '--trap-limit', 0];
    const first = startCrawlers(cluster, 1, ...flags);
    await eventually(() => sites[0].paths().length > 3);
    const summaries = await summariesOf([...first, ...startCrawlers(cluster, 1, ...flags)]);
    expect(summaries.map(({ pages }) => pages)).to.eql([200, 200]);
    for (const site of sites) expect(site.paths().length).to.be.within(35, 65);
  });

  it('keep to the page limit and the budget through redirects to another host', async () => {
    const target = await serveSite({ '*': ({ url }) => page(`at ${Buffer.from(url).toString('base64url')}`) });
    const paths = Array.from({ length: 120 }, (_, at) => `/${at}`);
    const source = await serveSite({ '/': page('home', ...paths), '*': ({ url }) => redirect(target.url(url), 301) });
    const crawl = async (...flags) =>
      (await summariesOf(startCrawlers(newCluster(), 2, source.url(), target.url(), ...flags)))[0].pages;
    expect(await crawl('--max-pages', 20)).to.equal(20);
    // One crawler that holds both hosts can go past a budget by the visits under way, as in a data folder.
    expect(await crawl('--budget', 10, '--per-host', 2)).to.be.within(11, 13);
  });

  for (const asked of ['its holder', 'a crawler that a redirect brought']) {
    it(`all leave a host alone that has asked ${asked} for a pause`, async () => {
      const cluster = newCluster();
      const [host, source] = [await serveSite({}), await serveSite({})];
      let [isSpread, pausedAt, count] = [false, Infinity, 0];
      host.routes['*'] = async ({ url }) => {
        isSpread ||= (await leaseHolders(cluster)) === 2;
        if (!isSpread || url.startsWith('/sent') === (asked === 'its holder') || pausedAt < Infinity)
          return sleep(300, page(`host ${url}`, ...(count < 40 ? [`/${randomUUID()}`] : [])));
        pausedAt = performance.now();
        return { status: 429, headers: { 'retry-after': '3600' } };
      };
      source.routes['*'] = ({ url }) =>
        url.startsWith('/go')
          ? redirect(host.url(url.replace('go', 'sent')))
          : sleep(
              100,
              page(`source ${url}`, `/go${randomUUID()}`, ...(isSpread && ++count >= 40 ? [] : [`/${randomUUID()}`])),
            );
      await summariesOf(startCrawlers(cluster, 2, host.url(), source.url(), '--trap-limit', 0));
      expect(source.requests.at(-1).at - pausedAt).to.be.above(HANDOVER_MS);
      expect(host.requests.filter(({ at }) => at > pausedAt + HANDOVER_MS)).to.eql([]);
    });
  }

  it('try a failed seed again when it is named, and failed pages after a crash', async () => {
    const cluster = newCluster({ leaseTime: 3 });
    const [slow, seed] = [
      await serveSite({ '/': page('slow', '/broken', '/wait'), '/broken': { status: 403 } }),
      await serveSite({ '/': { status: 403 } }),
    ];
    slow.routes['*'] = ({ url }) => sleep(200, page(`waiting ${url}`, `/${randomUUID()}`));
    const flags = ['--trap-limit', 0];
    const [first] = startCrawlers(cluster, 1, slow.url(), seed.url(), ...flags);
    await eventually(async () => (await jsonOn(cluster, 'status')).crawl?.statuses.failed === 2);
    seed.routes['/'] = page('mended');
    const [second] = startCrawlers(cluster, 1, seed.url(), ...flags);
    await eventually(
      async () =>
        (await storedIn(cluster))[seed.url()] && slow.paths().filter((path) => path === '/broken').length === 2,
    );
    await eventually(async () => (await jsonOn(cluster, 'status')).crawl.statuses.failed === 1);
    for (const crawler of [first, second]) crawler.kill('SIGKILL');
    Object.assign(slow.routes, { '/broken': page('whole'), '*': page('the end') });
    await summariesOf(startCrawlers(cluster, 1, ...flags));
    expect((await storedIn(cluster))[slow.url('/broken')]).to.equal(page('whole'));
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

  it('say that they need a restart when a later one brings a login', async () => {
    const web = await serveWeb(2, 40);
    const members = await serveSite({
      '/': ({ headers }) => (headers.authorization ? page('members') : { status: 401 }),
    });
    const cluster = newCluster();
    const [running] = startCrawlers(cluster, 1, ...web.seeds, '--delay', 1);
    await eventually(() => web.requests() > 2);
    startCrawlers(cluster, 1, `http://ann:secret@${members.host}/`, '--delay', 1);
    await eventually(() => running.stderr.includes(`a login for ${members.origin}`));
    expect(running.stderr).to.include('Put that login').and.not.include('secret');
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
