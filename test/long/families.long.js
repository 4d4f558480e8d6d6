import { expect } from 'chai';
import { archive, calendar, crawlSite, prose, shop, withTokens } from '../support/endlessSites.js';
import { page } from '../support/sites.js';

describe('crawling: large families of URLs', () => {
  for (const [style, most] of [
    ['query', 200],
    ['path', 200],
  ]) {
    it(`ends a shop's filters in the ${style}, and keeps all its products`, async () => {
      const { crawl, count, requests } = await crawlSite({ '*': withTokens(shop(40, style), 'hex') }, '/shop');
      expect(crawl.summary.end).to.equal('finished');
      expect(count(/^\/product/)).to.equal(40);
      expect(requests).to.be.below(most);
    });
  }

  it('reaches a chain of news beside filters whose every page has new text', async () => {
    const [filters, news] = [shop(10, 'query'), archive(100, (number) => `/news/${number}`)];
    const routes = {
      '/': page('home', '/shop', '/news/1'),
      '*': (request) => (request.url.startsWith('/news') ? news(request) : filters(request) + prose(request.url, 70)),
    };
    const { count } = await crawlSite(routes, '/', { maxPages: 1500 });
    expect(count(/^\/news/)).to.equal(100);
  });

  it('keeps all 300 posts of an archive that only "older" leads through', async () => {
    const posts = archive(300, (number) => `/index.php?p=${number}`);
    const { crawl } = await crawlSite({ '*': withTokens(posts, 'hex') }, '/index.php?p=1');
    expect(crawl.summary).to.deep.include({ pages: 301, stoppedFamilies: [] });
  });

  it('ends a calendar with a token on each page, and keeps its events', async () => {
    const { crawl, count, requests } = await crawlSite({ '*': withTokens(calendar, 'base64url') }, '/calendar/2020/1', {
      trapLimit: 24,
    });
    expect(crawl.summary.end).to.equal('finished');
    expect(count(/^\/event/)).to.equal(3);
    expect(requests).to.be.below(500);
  });
});
