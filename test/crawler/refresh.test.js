import { randomBytes } from 'node:crypto';
import { expect } from 'chai';
import fc from 'fast-check';
import { DataFolder, MemoryFileSystem } from '#dist/common/index.js';
import { eventually } from '../support/cli.js';
import { bytesIn, crawlOf, inlineParsers, TestCrawl } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';
import { itInFolder, stage } from '../support/stage.js';

const NAMES = [...'abcdefghijkl'];
const LOGIN_FORM = '<form><input name=user><input type=password></form>';

const unchanged =
  (body) =>
  ({ headers }) =>
    headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body };

/** A crawled site of a home page and twelve others. */
async function crawledSite() {
  const routes = {
    '/': page('home', ...NAMES.map((name) => `/${name}`)),
    ...Object.fromEntries(NAMES.map((name) => [`/${name}`, page(`page ${name}`)])),
  };
  const site = await serveSite(routes);
  const crawl = await crawlOf(site.url());
  site.forget();
  return { site, crawl, before: crawl.texts() };
}

describe('crawling: refresh', () => {
  it('asks conditionally, keeps what is unchanged and looks past it', async () => {
    const conditional = (header, validator, headers, body) => (request) =>
      request.headers[header] === validator ? { status: 304 } : { headers, body };
    const date = 'Tue, 01 Dec 2020 00:00:00 GMT';
    const site = await serveSite({
      '/': conditional('if-none-match', '"1"', { etag: '"1"' }, page('home', '/a', '/dated')),
      '/dated': conditional('if-modified-since', date, { 'last-modified': date }, page('dated')),
      '/a': page('otter'),
    });
    const crawl = await crawlOf(site.url());
    Object.assign(site.routes, { '/a': page('stoat', '/new'), '/new': page('new') });
    site.forget();
    expect((await crawl.refresh()).texts()).to.eql({ '/': 'home', '/a': 'stoat', '/dated': 'dated', '/new': 'new' });
    expect(
      site.requests.filter(({ headers }) => headers['if-none-match'] ?? headers['if-modified-since']),
    ).to.have.length(2);
  });

  it('keeps everything through an outage, drops what is gone, and can be stopped and resumed', async () => {
    const routes = { '/': page('home', '/a', '/b'), '/a': page('a'), '/b': page('b') };
    const site = await serveSite(routes);
    const crawl = await crawlOf(site.url());
    site.routes = { '*': { status: 503 }, '/robots.txt': { status: 503 } };
    expect((await crawl.refresh()).paths()).to.eql(['/', '/a', '/b']);
    expect(crawl.summary.seedsFailed).to.equal(true);
    site.routes = { ...routes, '/': page('home', '/b'), '/a': { status: 410 } };
    expect((await crawl.refresh()).paths()).to.eql(['/', '/b']);

    site.routes['/b'] = () => undefined;
    site.forget();
    const stop = new AbortController();
    const stopped = crawl.refresh({ perHost: 1 }, { signal: stop.signal });
    await eventually(() => site.paths().includes('/b'));
    stop.abort();
    expect((await stopped).paths()).to.eql(['/', '/b']);
    site.routes['/b'] = page('new b');
    expect((await crawl.refresh()).texts()).to.eql({ '/': 'home', '/b': 'new b' });
    expect(site.paths().filter((path) => path === '/')).to.have.length(1);
  });

  it('drops a page for 404, noindex, a robots rule or the scope, and for nothing else', async () => {
    const { site, crawl } = await crawledSite();
    Object.assign(site.routes, {
      '/a': { status: 404 },
      '/b': '<meta name=robots content=noindex><p>b',
      '/robots.txt': 'User-agent: *\nDisallow: /c',
      '/e': { status: 401 },
      '/f': { status: 403 },
      '/g': { status: 500 },
      '/h': { headers: { 'content-type': 'application/json' }, body: '{}' },
      '/i': '',
      '/j': '<script src=challenge.js></script>',
      '/k': redirect('/k'),
    });
    await crawl.refresh({ exclude: '/d$' });
    expect(Object.values(crawl.texts())).to.eql(['home', ...NAMES.slice(4).map((name) => `page ${name}`)]);
    expect(crawl.summary.heldBack).to.eql([]);
    expect((await crawl.why(site.url('/f'))).text)
      .to.include('HTTP 403')
      .and.include('stored copy is kept');
  });

  it('holds back when a large share would go, until that is confirmed', async () => {
    const { site, crawl, before } = await crawledSite();
    site.routes = { '/': site.routes['/'] };
    expect((await crawl.refresh()).texts()).to.eql(before);
    expect(crawl.summary.heldBack).to.eql([{ host: site.host, pages: 12, of: 13, reason: 'large-share' }]);
    expect((await crawl.run()).texts()).to.eql(before);
    expect((await crawl.why(site.url('/a'))).text).to.include('--confirm-removals');
    site.routes['/a'] = page('back');
    expect((await crawl.refresh({ confirmRemovals: true })).texts()).to.eql({ '/': 'home', '/a': 'back' });
  });

  const walls = {
    'a login form': { '*': ({ url }) => page(`Sign in to see ${url}`) + LOGIN_FORM },
    'a login form marked noindex': { '*': `<meta name=robots content=noindex>${page('Sign in')}${LOGIN_FORM}` },
    'one page with no form': { '*': page('Down for maintenance') },
    'a redirect to a login form': {
      '*': ({ url }) =>
        url.startsWith('/login') ? page(`Sign in ${url}`) + LOGIN_FORM : redirect(`/login?next=${url}`),
    },
    'a form that asks for an address first': {
      '*': ({ url }) => `${page(`Sign in to continue to ${url}`)}Request ${randomBytes(4).toString('hex')}0`,
    },
    'a redirect to a page of its own': {
      '*': ({ url }) =>
        url.startsWith('/sso') ? `${page('Single sign-on')}Request ${Math.random()}` : redirect(`/sso?next=${url}`),
    },
    'a redirect to one page': { '*': redirect('/sso'), '/sso': page('Continue with your company account') },
    'a permanent redirect to one page': {
      '*': redirect('/sso', 301),
      '/sso': page('Continue with your company account'),
    },
    'a redirect to another site': { '*': redirect('http://sso.other.test/') },
    'a robots.txt that forbids everything': { '/robots.txt': 'User-agent: *\nDisallow: /' },
  };
  for (const [name, wall] of Object.entries(walls)) {
    it(`loses nothing when every page gives ${name}, and recovers after it`, async () => {
      const { site, crawl, before } = await crawledSite();
      const { routes } = site;
      site.routes = wall;
      expect((await crawl.refresh()).texts()).to.include(before);
      expect(crawl.summary.pages).to.be.at.most(14);
      expect(crawl.summary.heldBack).to.have.length(1);
      site.routes = { ...routes, '/a': page('changed') };
      expect((await crawl.refresh()).texts()).to.eql({ ...before, '/a': 'changed' });
      expect(crawl.summary.heldBack).to.eql([]);
    });
  }

  it('guards and reports the same in a plain run that tries failed pages again', async () => {
    const { site, crawl, before } = await crawledSite();
    site.routes = { '*': { status: 403 } };
    await crawl.refresh();
    site.routes = { '*': page('Down for maintenance') };
    expect((await crawl.run()).texts()).to.eql(before);
    expect(crawl.summary.heldBack).to.eql([{ host: site.host, pages: 13, of: 13, reason: 'one-answer' }]);
  });

  it('accepts pages that have come to look alike once that is confirmed, and then new numbers on each', async () => {
    const { site, crawl } = await crawledSite();
    const numbered = (text) =>
      NAMES.forEach((name, number) => (site.routes[`/${name}`] = `<title>Results</title>${text} ${number}`));
    numbered('old score');
    expect((await crawl.refresh({ confirmRemovals: true })).texts()['/l']).to.equal('old score 11');
    numbered('new score');
    expect((await crawl.refresh()).texts()).to.include({ '/a': 'new score 0', '/l': 'new score 11' });
  });

  it('reads a new X-Robots-Tag on a page that has not changed', async () => {
    const headers = { etag: '"1"' };
    const site = await serveSite({
      '/': page('home', '/a'),
      '/a': (request) => ({ status: request.headers['if-none-match'] ? 304 : 200, headers, body: page('a') }),
    });
    const crawl = await crawlOf(site.url());
    headers['x-robots-tag'] = 'noindex';
    expect((await crawl.refresh()).paths()).to.eql(['/']);
  });

  it('keeps a page that a new seed has brought within --max-depth', async () => {
    const site = await serveSite({
      '/': page('home', '/a'),
      '/a': page('a', '/b'),
      '/b': unchanged(page('b', '/c')),
      '/c': page('c', '/d'),
      '/d': page('d'),
    });
    const crawl = await crawlOf(site.url());
    await crawl.run(site.url('/b'));
    expect((await crawl.refresh({ maxDepth: 1 })).paths()).to.eql(['/', '/a', '/b', '/c']);
  });

  it('does not let the passing redirect of a seed widen its path', async () => {
    const routes = { '/docs/': page('docs'), '/': page('shop') };
    const site = await serveSite(routes);
    const crawl = await crawlOf(site.url('/docs/'), { scope: 'path' });
    site.routes = { ...routes, '/docs/': redirect('/maintenance.html'), '/maintenance.html': page('back soon', '/') };
    expect((await crawl.refresh()).paths()).to.eql(['/docs/']);
  });

  it('ends where a fresh crawl would, through any tangle of pages, copies and redirects', async () => {
    const names = NAMES.slice(0, 5);
    const target = fc.constantFrom(...names.map((name) => `/${name}`));
    const route = fc.oneof(
      { weight: 3, arbitrary: fc.constantFrom('x', 'y', 'z').map((text) => page(text)) },
      fc.tuple(target, fc.constantFrom(301, 302)).map(([path, status]) => redirect(path, status)),
      target.map((path) => `<meta http-equiv=refresh content="0;url=${path}">`),
      fc.constant({ status: 404 }),
    );
    const routes = fc.record(Object.fromEntries(names.map((name) => [`/${name}`, route])));
    const site = await serveSite({});
    const crawlNow = (crawl, edition, flags) => {
      site.routes = { '/': page('home', ...Object.keys(edition)), ...edition };
      return crawl.run(site.url(), flags, { parsers: inlineParsers });
    };
    const inMemory = () => new TestCrawl(new DataFolder('data', new MemoryFileSystem()));
    await fc.assert(
      fc.asyncProperty(routes, routes, fc.constantFrom(1, 4), async (first, second, perHost) => {
        const crawl = await crawlNow(inMemory(), first, { perHost });
        const refreshed = (await crawlNow(crawl, second, { perHost, refresh: true, confirmRemovals: true })).texts();
        const fresh = (await crawlNow(inMemory(), second, { perHost })).texts();
        expect(Object.values(refreshed)).to.include.members(Object.values(fresh));
        // A page whose URL now ends in a loop is kept, and goes on standing for its content.
        const goesTo = (path) => second[path].headers?.location ?? /url=(\/.)/.exec(JSON.stringify(second[path]))?.[1];
        const isInLoop = (path) => names.reduce((at) => at && goesTo(at), path) !== undefined;
        if (!Object.keys(second).some(isInLoop)) expect(refreshed).to.eql(fresh);
      }),
      { seed: 5, numRuns: stage.isCluster ? 10 : 100 },
    );
  });

  it('accepts a login box beside the content, and a new text on every page', async () => {
    const { site, crawl } = await crawledSite();
    for (const name of NAMES) site.routes[`/${name}`] += `<p>second edition${LOGIN_FORM}`;
    expect((await crawl.refresh()).texts()['/l']).to.equal('page l\nsecond edition');
  });

  it('follows pages that move, alone or all together', async () => {
    const { site, crawl } = await crawledSite();
    for (const name of NAMES)
      Object.assign(site.routes, {
        [`/${name}`]: redirect(`/new/${name}`, 301),
        [`/new/${name}`]: page(name < 'c' ? `page ${name}` : `moved ${name}`),
      });
    expect((await crawl.refresh({ maxPages: 13 })).paths()).to.eql(['/', ...NAMES.map((name) => `/new/${name}`)]);
    expect(crawl.summary.heldBack).to.eql([]);
  });

  it('lets two pages swap their content, and one become a copy of another', async () => {
    const { site, crawl, before } = await crawledSite();
    Object.assign(site.routes, {
      '/a': page('page b'),
      '/b': page('page a'),
      '/c': page('page l'),
      '/k': page('page d'),
    });
    const texts = (await crawl.refresh({ concurrency: 1 })).texts();
    expect(texts).to.include({ '/a': 'page b', '/b': 'page a' });
    expect(Object.values(texts)).to.have.members(Object.values(before).filter((text) => !/page [ck]/.test(text)));
  });

  it('brings a copy back when its original changes or goes', async () => {
    const site = await serveSite({
      '/': page('home', '/a', '/a-copy', '/b', '/b-copy'),
      '/a': page('a'),
      '/a-copy': unchanged(page('a')),
      '/b': page('b'),
      '/b-copy': unchanged(page('b')),
    });
    const crawl = await crawlOf(site.url());
    Object.assign(site.routes, { '/a': page('new a'), '/b': { status: 404 } });
    expect((await crawl.refresh()).texts()).to.eql({ '/': 'home', '/a': 'new a', '/a-copy': 'a', '/b-copy': 'b' });
  });

  it('revisits every page of a full store, and adds none', async () => {
    const { site, crawl } = await crawledSite();
    for (const name of NAMES) site.routes[`/${name}`] = page(`new ${name}`, `/more-${name}`);
    await crawl.refresh({ maxPages: 5 });
    expect(Object.values(crawl.texts())).to.eql(['home', ...NAMES.map((name) => `new ${name}`)]);
    expect(site.paths().join()).to.not.include('more');
  });

  itInFolder('does not grow the page log without bound', async () => {
    const site = await serveSite({
      '/': page('home', ...NAMES.map((name) => `/${name}`)),
      '*': () => page(randomBytes(3000).toString('hex')),
    });
    const crawl = await crawlOf(site.url());
    const first = bytesIn(crawl.data.pages);
    for (let round = 0; round < 5; round++) await crawl.refresh();
    expect(crawl.summary.pages).to.equal(13);
    expect(bytesIn(crawl.data.pages)).to.be.below(first * 1.6);
  });
});
