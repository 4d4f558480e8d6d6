import { expect } from 'chai';
import { crawlFailure } from '#dist/scripts/cli/crawlText.js';
import { eventually } from '../support/cli.js';
import { LOGIN_DEMANDS, serveCompanySite, wordsIn, wordsOn } from '../support/companySite.js';
import { inlineParsers, TestCrawl } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';

const quick = { parsers: inlineParsers };
const crawled = (site, flags) => new TestCrawl().run(site.url(), flags, quick);
const close = (site, login, paths = Object.keys(site.pages)) =>
  paths.forEach((path) => (site.pages[path].login = login));

describe('crawling: a visitor sees only what the site last showed without a login', () => {
  it('turns unchanged pages private when a login is added, and public when it is lifted', async () => {
    const site = await serveCompanySite(12);
    const crawl = await crawled(site);
    close(site, '401');
    await crawl.refresh(site.login, quick);
    expect([wordsIn(crawl, 'visitor'), wordsIn(crawl, 'reader')]).to.eql([{}, wordsOn(site)]);
    site.forget();
    await crawl.refresh(site.login, quick);
    expect(site.requests.filter(({ headers }) => headers['if-none-match'])).to.have.length(13);
    close(site, undefined);
    expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.eql(wordsOn(site));
  });

  for (const demand of Object.keys(LOGIN_DEMANDS)) {
    it(`keeps a page that answers with ${demand} for readers, until the site opens it`, async () => {
      const site = await serveCompanySite(6);
      const crawl = await crawled(site);
      close(site, demand, ['/p/1']);
      for (const confirmRemovals of [false, true]) {
        await crawl.refresh({ confirmRemovals }, quick);
        expect(wordsIn(crawl, 'visitor')).to.have.keys('/p/0', '/p/2', '/p/3', '/p/4', '/p/5');
        expect(wordsIn(crawl, 'reader')).to.eql(wordsOn(site));
        expect(crawl.summary).to.deep.include({ heldBack: [], turnedPrivate: confirmRemovals ? 0 : 1 });
      }
      expect((await crawl.why(site.url('/p/1'))).text)
        .to.include('only token holders')
        .and.include('public again');
      close(site, undefined);
      expect(wordsIn(await crawl.run([], {}, quick), 'visitor')).to.eql(wordsOn(site));
    });

    it(`names a login that expires midway with ${demand}, and fetches the rest in the next run`, async () => {
      const site = await serveCompanySite(20);
      close(site, demand);
      let answers = 0;
      site.accepts = () => ++answers <= 4;
      const crawl = await crawled(site, { ...site.login, perHost: 1 });
      expect(crawl.summary.failedLogins.map(({ host }) => host)).to.eql([site.host]);
      expect(crawlFailure(crawl.summary).message).to.include('login has expired').and.include(site.host);
      site.accepts = () => true;
      await crawl.run([], site.login, quick);
      expect([wordsIn(crawl, 'reader'), crawl.summary.failedLogins]).to.eql([wordsOn(site), []]);
    });
  }

  it('does not blame a login that just does not open every page', async () => {
    const site = await serveSite({
      '/': page('home', '/a', '/b', '/admin/1', '/admin/2', '/admin/3'),
      '/a': page('a'),
      '/b': page('b'),
      '*': { status: 403 },
    });
    const login = { sites: { [site.host]: { login: { cookies: { sid: 'good' } } } } };
    const crawl = await crawled(site, login);
    expect(crawl.summary.failedLogins).to.eql([]);
    expect((await crawl.run([], login, quick)).summary.failedLogins).to.eql([]);
  });

  it('turns a page private before the refresh has ended', async () => {
    const site = await serveCompanySite(3);
    const crawl = await crawled(site);
    close(site, '403', ['/p/0']);
    const stop = new AbortController();
    site.routes['/p/2'] = () => undefined;
    const refreshing = crawl.refresh({ perHost: 4 }, { ...quick, signal: stop.signal });
    await eventually(async () => (await crawl.why(site.url('/p/0'))).text.includes('403')).finally(() => stop.abort());
    await refreshing;
    // A cluster's store takes what waits in its queue.
    await crawl.place.change(async () => {});
    expect([crawl.summary.end, Object.keys(wordsIn(crawl, 'visitor'))]).to.eql(['stopped', ['/p/1', '/p/2']]);
  });

  it('holds back for a site that refuses everything, robots.txt included, until that is confirmed', async () => {
    const site = await serveCompanySite(4);
    const crawl = await crawled(site);
    site.routes = { '*': { status: 403 }, '/robots.txt': { status: 403 } };
    expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.eql(wordsOn(site));
    expect(crawl.summary.heldBack).to.eql([{ host: site.host, pages: 5, of: 5, reason: 'blocked' }]);
    await crawl.refresh({ confirmRemovals: true }, quick);
    expect([wordsIn(crawl, 'visitor'), wordsIn(crawl, 'reader')]).to.eql([{}, wordsOn(site)]);
  });

  it('is not misled by a refused robots.txt where other pages answer, or where a login is asked for by name', async () => {
    const site = await serveCompanySite(4);
    const crawl = await crawled(site);
    site.routes['/robots.txt'] = { status: 403 };
    close(site, '403', ['/p/0']);
    expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.have.keys('/p/1', '/p/2', '/p/3');
    site.routes['/robots.txt'] = site.outage = LOGIN_DEMANDS['401'];
    expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.eql({});
  });

  it('sees single sign-on on another server, also for robots.txt, and under any name', async () => {
    const provider = await serveSite({});
    for (const [path, robots] of [
      ['/sso/start', redirect(provider.url('/sso/start'))],
      ['/welcome', undefined],
    ]) {
      const site = await serveCompanySite(4);
      const crawl = await crawled(site);
      site.routes = { '*': redirect(provider.url(path)), '/robots.txt': robots };
      await crawl.refresh({}, quick);
      expect([wordsIn(crawl, 'visitor'), wordsIn(crawl, 'reader')]).to.eql([{}, wordsOn(site)]);
      expect(crawl.summary.heldBack).to.have.length(1);
    }
    expect(provider.requests).to.eql([]);
  });

  it('shows a content under a copy that is still public', async () => {
    for (const links of [
      ['/a', '/longer'],
      ['/longer', '/a'],
    ]) {
      const site = await serveSite({ '/': page('home', ...links), '/a': page('same'), '/longer': page('same') });
      const crawl = await crawled(site);
      site.routes['/a'] = { status: 401 };
      await crawl.refresh({ perHost: 1 }, quick);
      expect(
        crawl
          .pages()
          .filter((page) => !page.private)
          .map(({ url }) => url),
      ).to.eql([site.url(), site.url('/longer')]);
    }
  });
});
