import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { crawlOf } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';

const anyPage = ({ url }) => page(`at ${url}`);
const xml = (body, headers) => ({ headers: { 'content-type': 'application/xml', ...headers }, body });
const urlset = (...urls) =>
  `<?xml version="1.0"?><urlset>${urls.map((url) => `<url><loc>${url}</loc></url>`).join('')}</urlset>`;
const index = (...urls) =>
  `<sitemapindex>${urls.map((url) => `<sitemap><loc>${url}</loc></sitemap>`).join('')}</sitemapindex>`;

describe('crawling: sitemaps', () => {
  it('tells gzip by the bytes, after undoing the transport coding', async () => {
    const site = await serveSite({ '*': anyPage });
    Object.assign(site.routes, {
      '/robots.txt': `Sitemap: ${site.url('/all.xml')}`,
      '/all.xml': xml(
        index(...['/1.xml.gz', '/2.xml.gz', '/3.xml.gz', '/4.txt.gz', '/all.xml'].map((path) => site.url(path))),
      ),
      '/1.xml.gz': xml(gzipSync(urlset(site.url('/one'))), { 'content-type': 'application/octet-stream' }),
      '/2.xml.gz': xml(urlset(site.url('/two'))),
      '/3.xml.gz': xml(gzipSync(gzipSync(urlset(site.url('/three')))), { 'content-encoding': 'gzip' }),
      '/4.txt.gz': xml(gzipSync(`\uFEFF${site.url('/four')}\r\n\r\n`)),
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/four', '/one', '/three', '/two']);
  });

  it('reads the usual address, with prefixes, CDATA and entities, and keeps to scope and robots.txt', async () => {
    const other = await serveSite({});
    const site = await serveSite({
      '*': anyPage,
      '/robots.txt': `User-agent: *\nDisallow: /private\nSitemap: http://other.test:${other.port}/map.xml`,
    });
    site.routes['/sitemap.xml'] = xml(`<s:urlset xmlns:s="x">
      <s:url><image:image><image:loc>${site.url('/photo')}</image:loc></image:image><s:loc>\n ${site.url('/a?x=1&amp;y=2')} </s:loc></s:url>
      <s:url><s:loc><![CDATA[${site.url('/b?x&y')}]]></s:loc></s:url>
      <!-- <s:url><s:loc>${site.url('/comment')}</s:loc></s:url> -->
      <s:url><s:loc>${other.url()}</s:loc></s:url><s:url><s:loc>${site.url('/private')}</s:loc></s:url></s:urlset>`);
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/a?x=1&y=2', '/b?x&y']);
    expect(other.requests).to.eql([]);
  });

  it('starts from a sitemap as the seed', async () => {
    const site = await serveSite({ '*': anyPage });
    site.routes['/maps/pages.xml'] = xml(urlset(site.url('/a'), site.url('/b')));
    const crawl = await crawlOf(site.url('/maps/pages.xml'), { maxDepth: 0 });
    expect(crawl.paths()).to.eql(['/a', '/b']);
    expect(crawl.summary.failedSeeds).to.eql([]);
  });

  it('makes nothing of a page that is served at the usual address', async () => {
    const site = await serveSite({ '/': page('home'), '/sitemap.xml': page('not found') });
    const crawl = await crawlOf(site.url());
    expect(crawl.paths()).to.eql(['/']);
    expect(crawl.summary.skipped).to.eql([]);
  });

  it('refuses a sitemap past the size limit, and takes the first URLs of one past the count and says so', async () => {
    const site = await serveSite({ '/robots.txt': 'Sitemap: /bomb.gz\nSitemap: /long.xml', '*': anyPage });
    site.routes['/bomb.gz'] = xml(gzipSync(urlset(site.url('/a')) + ' '.repeat(2 << 20)));
    site.routes['/long.xml'] = xml(urlset(site.url('/b'), site.url('/c'), site.url('/d')));
    const crawl = await crawlOf(site.url(), { maxSitemapSize: 1, maxSitemapUrls: 2 });
    expect(crawl.paths()).to.eql(['/', '/b', '/c']);
    expect(crawl.skipped('refused').count).to.equal(1);
    expect(crawl.notices.join()).to.include('/long.xml lists more than 2 URLs');
  });

  it('asks for the usual sitemap again after a passing fault', async () => {
    const site = await serveSite({ '*': anyPage, '/sitemap.xml': { status: 500 } });
    const crawl = await crawlOf(site.url());
    site.routes['/sitemap.xml'] = xml(urlset(site.url('/listed')));
    expect((await crawl.run()).paths()).to.eql(['/', '/listed']);
  });

  it('finds what a sitemap has gained in a refresh', async () => {
    const site = await serveSite({ '*': anyPage });
    const crawl = await crawlOf(site.url());
    site.routes['/sitemap.xml'] = xml(urlset(site.url('/new')));
    expect((await crawl.refresh()).paths()).to.eql(['/', '/new']);
  });
});
