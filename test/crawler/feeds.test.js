import { expect } from 'chai';
import { targetOf } from '#dist/common/index.js';
import { crawlOf, inlineParsers } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';

const options = { parsers: inlineParsers };
const anyPage = ({ url }) => page(`Page ${url}`);
const withFeed = (href, html) => `<link rel=alternate type="application/rss+xml" href="${href}">${html}`;
const xml = (body, type = 'application/rss+xml') => ({ headers: { 'content-type': type }, body });
const rss = (...items) =>
  `\uFEFF<?xml version="1.0"?>\r\n<!-- a -->\n<rss><channel><link>/channel</link>${items.map((item) => `<item>${item}</item>`).join('')}</channel></rss>`;
const datesOf = (crawl) =>
  Object.fromEntries(
    crawl
      .pages()
      .map(({ url, feedDate }) => [targetOf(url), feedDate && new Date(feedDate).toISOString().slice(0, 10)]),
  );

describe('crawling: feeds', () => {
  it('finds the pages that only a feed names, with the dates that can be believed', async () => {
    const site = await serveSite({
      '/': withFeed('/news', page('home', '/news')),
      '/news': xml(
        rss(
          '<link> <![CDATA[/a?x=1&y=2]]> </link><pubDate>Tue, 05 Mar 2024 10:00:00 CEST</pubDate>',
          '<link>/b?x=1&amp;y=2</link><dc:date>2023-01-02</dc:date><description><link>/no</link></description>',
          '<link>/zero</link><pubDate>Mon, 01 Jan 0001 00:00:00 +0000</pubDate>',
          '<link>/part#comment-3</link><pubDate>Tue, 05 Mar 2024 10:00:00 GMT</pubDate>',
          '<link>/wiki?id=a&amp;do=diff</link>',
          '<guid isPermaLink="false">http://127.0.0.1:1/id</guid>',
        ),
      ),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url(), {}, options);
    expect(datesOf(crawl)).to.eql({
      '/': undefined,
      '/a?x=1&y=2': '2024-03-05',
      '/b?x=1&y=2': '2023-01-02',
      '/part': undefined,
      '/zero': undefined,
    });
    expect(site.paths().filter((path) => path === '/news')).to.have.length(1);
    expect((await crawl.why(site.url('/zero'))).text).to.include(`found through ${site.url('/news')}`);
  });

  it('reads Atom as a seed and at a link, and leaves other XML alone', async () => {
    const atom = `<feed xmlns="http://www.w3.org/2005/Atom" xml:base="/blog/"><link href="/self" rel="self"/><entry>
      <link rel="enclosure" href="sound"/><link href="post"/><link rel="replies" href="comments"/>
      <source><published>2001-01-01T00:00:00Z</published></source>
      <updated>2025-01-01T00:00:00Z</updated><published>2022-06-07T08:00:00Z</published></entry></feed>`;
    const site = await serveSite({
      '/': page('home', '/atom.xml', '/pom.xml'),
      '/atom.xml': xml(atom, 'text/xml'),
      '/pom.xml': xml('<project/>', 'text/xml'),
      '/seed': xml(atom, 'application/atom+xml'),
      '*': anyPage,
    });
    expect(datesOf(await crawlOf(site.url('/seed'), {}, options))).to.eql({ '/blog/post': '2022-06-07' });
    const crawl = await crawlOf(site.url(), {}, options);
    expect(datesOf(crawl)).to.eql({ '/': undefined, '/blog/post': '2022-06-07' });
    expect((await crawl.why(site.url('/pom.xml'))).status).to.equal('not-html');
  });

  it('dates a page that was stored before, finds new entries in a refresh, and takes no build time', async () => {
    const entry = (path, day) => `<link>${path}</link><pubDate>${day} Mar 2024 10:00:00 GMT</pubDate>`;
    const site = await serveSite({
      '/': withFeed('/feed', page('home', '/a')),
      '/feed': xml(rss(entry('/a', 1), entry('/b', 1), entry('/c', 1))),
      '*': anyPage,
    });
    const crawl = await crawlOf(site.url(), {}, options);
    expect(Object.values(datesOf(crawl))).to.eql(Array(4).fill(undefined));
    site.routes['/feed'] = xml(rss(entry('/a', 2), entry('/d', 3)));
    await crawl.refresh({}, options);
    expect(datesOf(crawl)).to.include({ '/a': '2024-03-02', '/d': '2024-03-03' });
  });
});
