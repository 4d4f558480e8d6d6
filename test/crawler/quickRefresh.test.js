import { expect } from 'chai';
import { crawledBusySite, totalOfRounds } from '../support/busySite.js';
import { eventually } from '../support/cli.js';
import { crawlOf } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';

const PAGES = 150;
const busySite = (lastmod) => crawledBusySite({ pages: PAGES, hot: 4, lastmod });

describe('crawling: a quick refresh', () => {
  it('finds what a sitemap announces, adds or leaves out, and asks for little else', async () => {
    const { site, crawl, model, ranked, change, quickRound } = await busySite('truthful');
    model.delete(ranked[90]);
    model.set('/unlinked', { text: 'otter', links: [], changedAt: Date.now() });
    const paths = [change(ranked[100]), change(ranked[120]), ranked[90], '/unlinked'];
    expect(await quickRound(paths)).to.include({ found: 4 });
    expect(site.paths()).to.have.length.below(paths.length + 3);
    await quickRound([]);
    expect(site.paths()).to.have.length.below(3);
    expect(crawl.notices).to.eql([]);

    site.forget();
    await crawl.refresh();
    expect(site.paths()).to.include.members([...model.keys()]);
  });

  it('reads the sitemap though the store is full', async () => {
    const { crawl, model, ranked, change } = await busySite('truthful');
    const path = change(ranked[100]);
    await crawl.refresh({ quick: true, maxPages: PAGES });
    expect(crawl.texts()).to.include({ [path]: model.get(path).text });
    expect(crawl.notices).to.eql([]);
  });

  it('follows a sitemap that rightly announces the whole site', async () => {
    const { ranked, change, quickRound } = await busySite('truthful');
    expect(await quickRound(ranked.map(change))).to.include({ found: ranked.length });
  });

  it('learns which pages change where there is no sitemap', async () => {
    const busy = await busySite();
    await totalOfRounds(busy, 8);
    const { changed, found, highestCost } = await totalOfRounds(busy, 4);
    expect(found / changed).to.be.above(0.6);
    expect(highestCost).to.be.below(0.25);
  });

  it('notices a lastmod that is always now', async () => {
    const { crawl, quickRound } = await busySite('now');
    expect((await quickRound()).cost).to.be.below(0.25);
    expect(crawl.notices.join()).to.contain('announces changes to pages that have not changed');
  });

  it('notices a lastmod that never moves', async () => {
    const { crawl, ranked, change, quickRound } = await busySite('frozen');
    ranked.slice(0, 3).forEach(change);
    await crawl.refresh();
    expect(await quickRound(ranked.slice(0, 3).map(change))).to.include({ found: 3 });
    expect(crawl.notices.join()).to.contain('keeps its lastmod for pages that have changed');
  });

  it('revisits a page whose feed entry was updated', async () => {
    const paths = Array.from({ length: 60 }, (_, at) => `/a/b/c/post-${at}`);
    const feed = (updated) => ({
      headers: { 'content-type': 'application/atom+xml' },
      body: `<feed><entry><link href="${paths[59]}"/><updated>${updated}</updated></entry></feed>`,
    });
    const site = await serveSite({
      '/': page('home', ...paths, '/feed.xml'),
      '/feed.xml': feed('2020-01-01T10:00:00Z'),
      ...Object.fromEntries(paths.map((path) => [path, page(path)])),
    });
    const crawl = await crawlOf(site.url());
    await crawl.refresh();
    Object.assign(site.routes, { '/feed.xml': feed('2020-01-01T11:00:00Z'), [paths[59]]: page('corrected') });
    expect((await crawl.refresh({ quick: true })).texts()).to.include({ [paths[59]]: 'corrected' });
    expect(crawl.summary.visited).to.be.below(20);
  });

  for (const lastmod of ['truthful', undefined]) {
    it(`holds back a site that seems deleted, ${lastmod ? 'with' : 'without'} a sitemap, round after round`, async () => {
      const { crawl, model, ranked, quickRound } = await busySite(lastmod);
      for (const path of ranked.slice(0, 100)) model.delete(path);
      for (let round = 0; round < 3; round++) {
        await quickRound([]);
        expect(crawl.paths()).to.have.length(PAGES);
        expect(crawl.summary.heldBack).to.have.nested.property('0.reason', 'large-share');
      }
    });
  }

  it('goes on after a stop, even if it is not asked for again', async () => {
    const { site, crawl, model, ranked, change } = await busySite('truthful');
    const [first, second] = ranked.slice(0, 2).map(change);
    site.routes[first] = () => undefined;
    const stop = new AbortController();
    const stopped = crawl.refresh({ quick: true }, { signal: stop.signal });
    await eventually(() => site.paths().includes(first));
    stop.abort();
    await stopped;
    delete site.routes[first];
    expect((await crawl.run()).texts()).to.include({
      [first]: model.get(first).text,
      [second]: model.get(second).text,
    });
  });
});
