import { expect } from 'chai';
import { PageLogReader } from '#dist/common/index.js';
import { parseRemoval, removePages } from '#dist/crawler/index.js';
import { eventually } from '../support/cli.js';
import { crawlOf, TestCrawl } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';
import { itInFolder } from '../support/stage.js';

const remove = (crawl, target, undo = false) =>
  crawl.place.change((backend) => removePages(backend, { removals: [parseRemoval(target, false)], undo }));
const pageRecordsOf = (crawl) =>
  [...new PageLogReader(crawl.data).read()].filter(({ kind }) => kind === 'page').map(({ key }) => key);

const smallSite = () =>
  serveSite({
    '/': page('home', '/a', '/a?print', '/ab', '/hr/1', '/hr/2', '/to-a'),
    '/a': page('a'),
    '/a?print': page('a'),
    '/to-a': redirect('/a'),
    '*': ({ url }) => page(`at${url.replaceAll('/', '')}`),
  });

describe('removing pages', () => {
  it('erases a URL with its copies and older versions, for good, until it is undone', async () => {
    const site = await smallSite();
    const crawl = await crawlOf(site.url());
    expect(await remove(crawl, site.url('/a/#part'))).to.include({ removed: 1, pages: 4 });
    expect(pageRecordsOf(crawl).join(' ')).to.not.match(/\/a(?: |$|\?)/);
    site.forget();
    expect((await crawl.run(site.url('/a'), { refresh: true })).paths()).to.eql(['/', '/ab', '/hr/1', '/hr/2']);
    expect(site.paths()).to.not.include('/a');
    expect((await crawl.why(site.url('/a'))).status).to.equal('removed');
    await remove(crawl, site.url('/a'), true);
    expect((await crawl.run()).paths()).to.include('/a');
  });

  it('removes a prefix, with what is found there later', async () => {
    const site = await smallSite();
    const crawl = await crawlOf(site.url());
    expect((await remove(crawl, site.url('/hr/*'))).removed).to.equal(2);
    site.routes['/'] = page('home', '/hr/3');
    expect((await crawl.refresh()).paths()).to.eql(['/', '/a', '/ab']);
  });

  it('removes a host, and gets back the pages of another that were its copies', async () => {
    const sites = [await smallSite(), await smallSite()];
    const crawl = await crawlOf(sites.map((site) => site.url()));
    const [kept, other] = crawl.urls()[0].startsWith(sites[0].url()) ? sites : sites.toReversed();
    expect((await remove(crawl, kept.host)).pages).to.equal(0);
    expect((await crawl.run()).urls()).to.eql(['/', '/a', '/ab', '/hr/1', '/hr/2'].map(other.url));
  });

  it('says so when a URL only leads to a page', async () => {
    const site = await smallSite();
    const crawl = await crawlOf(site.url());
    expect(await remove(crawl, site.url('/to-a'))).to.deep.include({ removed: 0, stillStored: [site.url('/a')] });
  });

  itInFolder('works during a crawl, also on a page that is being fetched', async () => {
    let answer;
    const site = await smallSite();
    site.routes['/hr/2'] = () => new Promise((resolve) => (answer = resolve));
    const crawl = new TestCrawl();
    const running = crawl.run(site.url());
    await eventually(() => answer && crawl.paths().includes('/hr/1'));
    expect((await remove(crawl, site.url('/hr/*'))).removed).to.equal(1);
    expect(crawl.paths()).to.not.include('/hr/1');
    answer(page('late'));
    expect((await running).paths()).to.eql(['/', '/a', '/ab']);
  });
});
