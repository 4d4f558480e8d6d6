import { expect } from 'chai';
import { describeSummary } from '#dist/scripts/cli/crawlText.js';
import { inlineParsers } from '../support/crawling.js';
import { archive, crawlSite, forum, gitBrowser, prose, wiki, withTokens, word } from '../support/endlessSites.js';
import { page } from '../support/sites.js';

const options = { parsers: inlineParsers };

describe('crawling: families of URLs', () => {
  it('keeps all of an archive that only "older" leads through', async () => {
    const posts = archive(40, (number) => `/index.php?p=${number}`);
    const { crawl } = await crawlSite({ '*': withTokens(posts, 'hex') }, '/index.php?p=1', { trapLimit: 4 });
    expect(crawl.summary).to.deep.include({ pages: 41, stoppedFamilies: [] });
  });

  it("stops a wiki's actions and revisions, names them, and fetches one again when a rule says so", async () => {
    const { site, crawl, count, requests } = await crawlSite({ '/': page('home', '/wiki'), '*': wiki(30, 20) });
    expect(count(/^\/wiki\/\w+$/)).to.equal(30);
    expect(requests).to.be.below(130);
    const family = crawl.summary.stoppedFamilies.find(({ pattern }) => pattern === '/wiki/*?action=print');
    expect(describeSummary(crawl.summary, 0).join()).to.include(family.pattern).and.include(family.match);
    const { status, text } = await crawl.why(family.example);
    expect(status).to.equal('trap');
    expect(text).to.include(family.pattern).and.include(`{ "match": "${family.match}", "follow": true }`);

    site.forget();
    await crawl.refresh({}, options);
    expect(site.paths()).to.have.length(requests);
    await crawl.run([], { rules: [{ match: family.match, follow: true }] }, options);
    expect(count(/action=print/)).to.equal(30);
  });

  it('keeps the commits and current files of a git browser, but not commits times files', async () => {
    const { count, requests } = await crawlSite({ '*': gitBrowser(30, 12) }, '/repo');
    expect([count(/\/commit\//), count(/\/blob\/main\//)]).to.eql([30, 12]);
    expect(requests).to.be.below(160);
  });

  it('follows lists that have nothing of their own for as long as they lead to something', async () => {
    const { count, requests } = await crawlSite({ '*': forum(30) }, '/forum.php?f=1&start=0');
    expect(count(/&t=\d+&start=\d+$/)).to.equal(60);
    expect(requests).to.be.below(130);
  });

  it('takes no version of a manual for a repeat of another', async () => {
    const chapter = ({ url }) => {
      const number = Number(url.split('/').at(-1));
      return page('Manual', ...(number < 12 ? [String(number + 1)] : [])) + prose(number);
    };
    const routes = { '/': page('home', '/1.0/1', '/2.0/1', '/latest/1'), '*': chapter };
    expect((await crawlSite(routes, '/', { trapLimit: 4 })).requests).to.equal(37);
  });

  it('fetches what a sitemap lists, although its family is spent', async () => {
    const routes = {
      '/sitemap.xml': '<urlset><url><loc>/diary?day=9</loc></url></urlset>',
      '*': ({ url }) => page('Diary', `?day=${Number(url.split('=')[1]) + 1}`) + url,
    };
    const { crawl } = await crawlSite(routes, '/diary?day=1', { trapLimit: 2, concurrency: 1 });
    expect(crawl.paths()).to.include('/diary?day=9').and.not.include('/diary?day=7');
  });

  it('stops reading the feeds of single posts', async () => {
    const posts = Array.from({ length: 25 }, (_, at) => `/${word(at)}/`);
    const post = ({ url }) =>
      url.endsWith('/feed')
        ? '<rss><channel></channel></rss>'
        : `<link rel=alternate type=application/rss+xml href=feed>${page(url)}`;
    const { site } = await crawlSite({ '/': page('home', '/all'), '/all': page('all', ...posts), '*': post });
    expect(site.paths().filter((path) => path.endsWith('/feed'))).to.have.length(8);
  });
});
