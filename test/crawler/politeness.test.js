import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { Sites } from '#dist/crawler/frontier/plan/Sites.js';
import { HostThrottle, now } from '#dist/crawler/frontier/schedule/HostThrottle.js';
import { crawlOf, readCrawlSettings } from '../support/crawling.js';
import { page, redirect, serveSite, shortestGap } from '../support/sites.js';

/** Gaps are measured where requests arrive, in a process that is busy crawling too. Only their least length is tested. */
const JITTER = 0.6;
const anyPage = ({ url }) => page(`at ${Buffer.from(url).toString('hex')}`);
const links = (count) => Array.from({ length: count }, (_, index) => `/p${index}`);
const failing = (times, failure) => (request) => (times-- > 0 ? failure : anyPage(request));

describe('manners of a host', () => {
  const mannersOf = (host, flags, overrides = () => false) =>
    new Sites(readCrawlSettings(flags), overrides, [], []).manners(host);

  it('is one request at a time and a second apart, except on loopback', () => {
    for (const host of ['example.org', '10.0.0.1', 'localhost.example.org'])
      expect(mannersOf(host)).to.eql({ delayMs: 1000, perHost: 1 });
    for (const host of ['localhost:3000', '127.0.0.9', '[::1]:80'])
      expect(mannersOf(host)).to.eql({ delayMs: 0, perHost: Infinity });
  });

  it("takes a site's own settings over the file's, and a flag over both", () => {
    const flags = { delay: 3, sites: { 'Example.org': { Delay: '0.5', 'per-host': 4 } } };
    expect(mannersOf('example.org', flags)).to.eql({ delayMs: 500, perHost: 4 });
    expect(mannersOf('example.org', flags, (name) => name === 'delay')).to.eql({ delayMs: 3000, perHost: 4 });
  });

  it('rests after a slow answer, and slows down and recovers with the load', () => {
    const pace = new HostThrottle({ delayMs: 1000, perHost: 1 }, 0);
    const before = now();
    pace.answered(5000);
    expect(pace.readyAt).to.be.at.least(before + 5000);
    pace.overloaded(now());
    pace.overloaded(before);
    expect(pace.intervalMs).to.equal(2000);
    pace.overloaded(now());
    expect(pace.intervalMs).to.equal(4000);
    for (let i = 0; i < 3; i++) pace.answered(10);
    expect(pace.intervalMs).to.equal(1000);
  });
});

describe('crawling: politeness', () => {
  it('keeps the delay across robots.txt, redirects, retries and a restart', async () => {
    const site = await serveSite({
      '/': page('home', '/old', '/flaky', ...links(3)),
      '/old': redirect('/new'),
      '/flaky': failing(1, { status: 500 }),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url(), { delay: 0.2, perHost: 4, maxPages: 3 });
    await crawl.run(site.url(), { delay: 0.2, perHost: 4 });
    expect(crawl.paths()).to.have.length(6);
    expect(shortestGap(site.requests)).to.be.above(200 * JITTER);
  });

  it('keeps a Crawl-delay on loopback, over a shorter flag, and before it reads robots.txt again', async () => {
    const site = await serveSite({
      '/robots.txt': 'User-agent: *\nCrawl-delay: 0.4',
      '/': page('home', '/a'),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url(), { delay: 0, maxPages: 1 });
    await crawl.run(site.url());
    expect(site.paths()).to.eql(['/', '/a']);
    expect(shortestGap(site.requests)).to.be.above(400 * JITTER);
  });

  it('caps the requests in flight for a host, and in all', async () => {
    const routes = { '/': page('home', ...links(20)), '*': (request) => sleep(20).then(() => anyPage(request)) };
    const [capped, shared] = [await serveSite(routes), await serveSite(routes)];
    await crawlOf(capped.url(), { perHost: 2 });
    await crawlOf(shared.url(), { concurrency: 5 });
    expect([capped.mostInFlight, shared.mostInFlight]).to.eql([2, 5]);
  });

  for (const [name, retryAfter] of [
    ['seconds', () => '1'],
    ['a date', () => new Date(Date.now() + 2000).toUTCString()],
  ]) {
    it(`honours Retry-After as ${name}, for the whole host`, async () => {
      let refusals = 1;
      const busy = (request) =>
        refusals-- > 0 ? { status: 429, headers: { 'retry-after': retryAfter() } } : anyPage(request);
      const site = await serveSite({ '/': page('home', '/a', '/b'), '*': busy });
      expect((await crawlOf(site.url(), { perHost: 1 })).paths()).to.eql(['/', '/a', '/b']);
      const refused = site.requests.findIndex(({ path }) => path === '/a');
      expect(shortestGap(site.requests.slice(refused, refused + 2))).to.be.above(950);
    });
  }

  it('leaves a host alone, in this run and the next, when it asks for a long pause', async () => {
    const site = await serveSite({
      '/': page('home', ...links(5)),
      '*': { status: 503, headers: { 'retry-after': '3600' } },
    });
    const crawl = await crawlOf(site.url(), { perHost: 1 });
    await crawl.run(site.url());
    expect(site.paths()).to.eql(['/', '/p0']);
    expect((await crawl.why(site.url('/p3'))).text).to.include('asked for a pause');
  });

  it('tries a passing fault again, but not a lasting one', async () => {
    let resets = 1;
    const site = await serveSite({
      '/': page('home', '/busy', '/reset', '/broken', '/forbidden'),
      '/busy': failing(2, { status: 502 }),
      '/reset': (request) => (resets-- > 0 ? void request.socket.destroy() : anyPage(request)),
      '/broken': { status: 500 },
      '/forbidden': { status: 403 },
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/busy', '/reset']);
    const count = (path) => site.paths().filter((asked) => asked === path).length;
    expect([count('/broken'), count('/forbidden')]).to.eql([3, 1]);
  });

  it('finishes one host while another answers nothing', async () => {
    let release;
    const fastIsDone = new Promise((resolve) => (release = resolve));
    const slow = await serveSite({
      '/': page('slow', ...links(50)),
      '*': (request) => fastIsDone.then(() => page(`slow ${request.url}`)),
    });
    const chain = ({ url }) => {
      const next = Number(url.slice(1)) + 1;
      if (next > 20) release();
      return page(`fast${next}`, ...(next > 20 ? [] : [`/${next}`]));
    };
    const fast = await serveSite({ '*': chain });
    expect((await crawlOf([slow.url(), fast.url()], { concurrency: 8 })).summary.pages).to.equal(72);
  });

  it('does not take a host for down when only some of its pages are', async () => {
    const site = await serveSite({
      '/': page('home', ...links(9), '/good'),
      '/good': page('good'),
      '*': { status: 502 },
    });
    expect((await crawlOf(site.url(), { perHost: 1 })).paths()).to.eql(['/', '/good']);
  });

  it("does not wait out a stranger's endless Crawl-delay, nor one that the owner sets aside", async () => {
    const slow = await serveSite({ '/robots.txt': 'User-agent: *\nCrawl-delay: 86400', '/': page('slow') });
    const site = await serveSite({ '/': page('home', slow.url()) });
    const crawl = await crawlOf(site.url(), { scope: 'web', allowPrivate: true });
    expect(slow.paths()).to.eql([]);
    expect((await crawl.why(slow.url())).text).to.include('asked for a pause');
    expect((await crawl.run(slow.url(), { ignoreRobots: slow.host })).urls()).to.include(slow.url());
  });

  it('gives up on a host that went down, and gets its pages in the next run', async () => {
    const routes = { '/': page('home', ...links(100)), '*': anyPage };
    const site = await serveSite(routes);
    const crawl = await crawlOf(site.url(), { maxPages: 1 });
    site.routes = { '*': () => void site.close() };
    await crawl.run([], { concurrency: 8 });
    expect(crawl.summary).to.include({ pages: 1, queued: 0 });
    expect(
      crawl
        .skipped('failed')
        .examples.map(({ detail }) => detail)
        .join(),
    ).to.include('host is down');
    await serveSite(routes, { port: site.port });
    expect((await crawl.run()).summary.pages).to.equal(101);
  });
});
