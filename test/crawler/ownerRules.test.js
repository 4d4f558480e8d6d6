import { expect } from 'chai';
import { describeSummary } from '#dist/scripts/cli/crawlText.js';
import { inlineParsers, TestCrawl } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';

const options = { parsers: inlineParsers };
const marked = (content, html) => `<meta name=robots content="${content}">${html}`;
const nofollow = (...links) => links.map((href) => `<a rel=nofollow href="${href}"></a>`).join('');
const anyPage = ({ url }) => page(`Page ${url}`);

describe("crawling: the owner's word", () => {
  it('says when robots tags cost most of a site, and recovers it once they are ignored', async () => {
    const site = await serveSite({
      '/': marked('nofollow', page('home', '/a', '/b')),
      '/a': marked('noindex,nofollow', page('first', '/deep') + nofollow('/marked', '/a?do=edit')),
      '/b': { headers: { 'x-robots-tag': 'none' }, body: page('second', '/deeper') },
      '*': anyPage,
    });
    const crawl = await new TestCrawl().run(site.url(), {}, options);
    expect(crawl.summary.taggedSites).to.eql([{ host: site.host, urls: 2, pages: 1 }]);
    expect(describeSummary(crawl.summary, 0).join()).to.include(`"${site.host}": { "ignoreRobotsTags": true }`);

    const settings = { sites: { [site.origin]: { ignoreRobotsTags: true } } };
    await crawl.run([], settings, options);
    expect(crawl.paths()).to.eql(['/', '/a', '/b', '/deep', '/deeper', '/marked']);
    expect(crawl.summary.taggedSites).to.eql([]);
    site.forget();
    await crawl.run([], settings, options);
    expect(site.paths()).to.eql([]);
  });

  it('follows the links of a page that marks them all, and blames no site for marking its forms', async () => {
    const site = await serveSite({ '/list': page('list') + nofollow('/list?page=2'), '*': anyPage });
    const settings = { sites: { [site.host]: { ignoreRobotsTags: true } } };
    expect((await new TestCrawl().run(site.url('/list'), settings, options)).paths()).to.have.length(2);
    site.routes['/list'] = page('list') + nofollow('/list?do=edit', '/list?do=history');
    expect((await new TestCrawl().run(site.url('/list'), {}, options)).summary.taggedSites).to.eql([]);
  });

  it('applies include and exclude to their own site alone, and takes a change into account', async () => {
    const routes = { '/': page('home', '/docs/a', '/docs/old/b', '/blog/c'), '*': (r) => page(r.headers.host + r.url) };
    const [one, other] = [await serveSite(routes), await serveSite({ ...routes, '/': page('other', '/blog/c') })];
    const sites = { [one.host]: { include: '/docs/', exclude: ['/old/'] } };
    const crawl = await new TestCrawl().run([one.url(), other.url()], { sites }, options);
    expect(crawl.urls()).to.have.members([one.url(), one.url('/docs/a'), other.url(), other.url('/blog/c')]);
    expect((await crawl.why(one.url('/docs/old/b'))).text).to.include(`/old/ in its site's "exclude"`);
    expect((await crawl.run([], {}, options)).urls()).to.have.length(6);
  });

  it('follows without indexing, indexes without following, and acts on a changed rule without a refresh', async () => {
    const site = await serveSite({
      '/': page('home', '/tags/a', '/leaf', '/hidden'),
      '/tags/a': page('tag', '/post'),
      '/leaf': page('leaf', '/beyond'),
      '/hidden': marked('noindex', page('hidden')),
      '*': anyPage,
    });
    const rules = [
      { match: '/tags/', index: false },
      { match: '/leaf$', follow: false },
      { match: '/hidden', index: true },
    ];
    const crawl = await new TestCrawl().run(site.url(), { rules }, options);
    expect(crawl.paths()).to.eql(['/', '/hidden', '/leaf', '/post']);
    expect((await crawl.why(site.url('/tags/a'))).text).to.include('"index": false');
    expect((await crawl.why(site.url('/beyond'))).text).to.include('"follow": false');

    site.forget();
    await crawl.run([], { rules: [{ match: '/post', index: false }] }, options);
    expect(crawl.paths()).to.eql(['/', '/beyond', '/leaf', '/tags/a']);
    expect(site.paths()).to.have.members(['/tags/a', '/leaf', '/hidden', '/beyond']);
  });
});
