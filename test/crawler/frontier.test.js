import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { BusyError, DataFolder, MemoryFileSystem } from '#dist/common/index.js';
import { eventually } from '../support/cli.js';
import { crawlOf, TestCrawl } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';
import { itInFolder } from '../support/stage.js';

const anyPage = ({ url }) => page(`at ${Buffer.from(url).toString('hex')}`);
/** Each page has `fanOut` children, without end. */
const tree = (name, fanOut) => ({
  '*': ({ url }) =>
    page(
      `${name}${url.replaceAll('/', 'x')}`,
      ...Array.from(
        { length: fanOut },
        (_, child) => `${url.replace(/\/$/, '')}/${String.fromCharCode(97 + child)}${url.length}`,
      ),
    ),
});
const countOn = (crawl, site) => crawl.urls().filter((url) => url.startsWith(site.url())).length;

describe('crawling: order and limits', () => {
  it('stops exactly at the page limit, shallow pages first, and goes on without fetching anything twice', async () => {
    const site = await serveSite(tree('t', 5));
    const crawl = await crawlOf(site.url(), { maxPages: 31, perHost: 1 });
    expect(crawl.summary).to.include({ pages: 31, end: 'page-limit' });
    expect(Math.max(...crawl.paths().map((path) => path.split('/').length - 1))).to.equal(2);
    await crawl.run(site.url(), { maxPages: 200 });
    expect(crawl.summary).to.include({ pages: 200, added: 169 });
    expect(site.paths()).to.have.length(200);
    expect(new Set(site.paths()).size).to.equal(200);
  });

  it('shares the limit among hosts, and gives what a small one leaves to the others', async () => {
    const [wide, narrow, small] = [
      await serveSite(tree('w', 26)),
      await serveSite(tree('n', 8)),
      await serveSite({ '/': page('small') }),
    ];
    const crawl = await crawlOf([wide.url(), narrow.url(), small.url()], { maxPages: 81 });
    expect(crawl.summary.pages).to.equal(81);
    expect(countOn(crawl, small)).to.equal(1);
    expect(countOn(crawl, narrow)).to.be.within(25, 55);
  });

  it('takes new seeds into an existing crawl, with the links to them that were out of scope', async () => {
    const second = await serveSite({ '*': anyPage });
    const first = await serveSite({ '/': page('first', second.url('/linked')) });
    const crawl = await crawlOf(first.url());
    expect(second.requests).to.eql([]);
    await crawl.run(second.url());
    expect(crawl.urls()).to.have.members([first.url(), second.url(), second.url('/linked')]);
    expect(first.paths()).to.eql(['/']);
  });

  itInFolder('in web scope, visits a new host before known ones and gives each a budget', async () => {
    const found = await serveSite(tree('f', 5));
    const seed = await serveSite({ ...tree('s', 5), '/': page('seed', '/a', '/b', '/c', '/d', found.url()) });
    const crawl = await crawlOf(seed.url(), { scope: 'web', allowPrivate: true, maxPages: 100, concurrency: 1 });
    expect([countOn(crawl, seed), countOn(crawl, found)]).to.eql([10, 10]);
    expect(crawl.summary.end).to.equal('host-budget');
    expect(found.requests[0].at).to.be.below(seed.requests.find(({ path }) => path === '/b').at);
    await crawl.run([], { allowPrivate: true, budget: 12, sites: { [seed.host]: { budget: 15 } } });
    expect([countOn(crawl, seed), countOn(crawl, found)]).to.eql([15, 12]);
  });

  itInFolder('keeps the next slot for a new host, however slowly its queue is read', async () => {
    const found = await serveSite({ '/': page('found') });
    const seed = await serveSite({ '/': page('seed', '/a', '/b', found.url()), '*': anyPage });
    const disk = new MemoryFileSystem();
    disk.openDatabase = async (...parameters) => {
      const database = await MemoryFileSystem.prototype.openDatabase.apply(disk, parameters);
      const iterator = database.iterator.bind(database);
      database.iterator = (range) =>
        range.gte.includes(found.host) ? { all: () => sleep(100).then(() => iterator(range).all()) } : iterator(range);
      return database;
    };
    const flags = { scope: 'web', allowPrivate: true, concurrency: 1 };
    await new TestCrawl(new DataFolder('data', disk)).run(seed.url(), flags);
    expect(found.requests[0].at).to.be.below(seed.requests.find(({ path }) => path === '/b').at);
  });

  itInFolder(
    'keeps a request that was in flight when it was stopped, and refuses a second crawler meanwhile',
    async () => {
      const site = await serveSite({ '/': page('home', '/slow'), '/slow': () => undefined, '/deep': page('deep') });
      const stop = new AbortController();
      const crawl = new TestCrawl();
      const running = crawl.run(site.url(), {}, { signal: stop.signal });
      await eventually(() => site.paths().includes('/slow'));
      expect(await new TestCrawl(crawl.data).run(site.url()).catch((error) => error)).to.be.instanceOf(BusyError);
      await eventually(async () => (await crawl.why(site.url('/slow'))).status === 'queued');
      stop.abort();
      expect((await running).summary).to.include({ end: 'stopped', pages: 1 });
      site.routes['/slow'] = page('slow', '/deep');
      expect((await crawl.run(site.url())).paths()).to.eql(['/', '/deep', '/slow']);
      expect(site.paths()).to.eql(['/', '/slow', '/slow', '/deep']);
    },
  );
});

describe('crawling: scope', () => {
  it('stays under the path of a seed, with or without its final slash', async () => {
    const site = await serveSite({ '/docs': page('docs', '/docs/a', '/docs-old/b', '/'), '*': anyPage });
    const crawl = await crawlOf(site.url('/docs'), { scope: 'path' });
    expect(crawl.paths()).to.eql(['/docs', '/docs/a']);
    expect((await crawl.why(site.url('/docs-old/b'))).text).to.include('outside the path');
    expect((await crawl.run([], { scope: 'host' })).paths()).to.have.length(4);
  });

  it('covers the subdomains of a domain, but not its neighbours under a public suffix', async () => {
    const site = await serveSite({ '*': ({ headers }) => page(headers.host) });
    const at = (name) => `http://${name}:${site.port}/`;
    site.routes['/start'] = page('start', at('docs.shop.co.uk'), at('other.co.uk'), at('notshop.co.uk'));
    const crawl = await crawlOf(`${at('www.shop.co.uk')}start`, { scope: 'domain', delay: 0, allowPrivate: true });
    expect(crawl.urls()).to.eql([at('docs.shop.co.uk'), `${at('www.shop.co.uk')}start`]);
  });

  it('remembers its patterns, names the one that decides, and forgets them when told', async () => {
    const site = await serveSite({
      '/': page('home', '/guide/a', '/guide/a.print', '/guide/caf%C3%A9', '/blog/b'),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url(), { include: '/Guide/', exclude: ['*.print$', 'café'], maxPages: 1 });
    expect((await crawl.run()).paths()).to.eql(['/', '/guide/a']);
    expect((await crawl.why(site.url('/guide/a.print'))).text).to.include('--exclude *.print$');
    expect((await crawl.run([], { include: '' })).paths()).to.eql(['/', '/blog/b', '/guide/a']);
  });

  it('counts depth by the shortest way, even when a longer one is found first', async () => {
    const site = await serveSite({
      '/': page('home', '/slow', '/a'),
      '/a': page('a', '/b'),
      '/b': page('b', '/target'),
      '/slow': () => eventually(() => site.paths().includes('/target')).then(() => page('slow', '/target')),
      '/target': page('target', '/last'),
      '/last': page('last', '/beyond'),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url(), { maxDepth: 3 });
    expect(crawl.paths()).to.eql(['/', '/a', '/b', '/last', '/slow', '/target']);
    expect((await crawl.why(site.url('/beyond'))).status).to.equal('too-deep');
    expect((await crawl.run([], { maxDepth: 4 })).paths()).to.include('/beyond');
  });
});
