import { randomBytes } from 'node:crypto';
import { expect } from 'chai';
import { crawlOf } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';

describe('crawling: duplicates', () => {
  it('stores one content under the same URL, whichever came first', async () => {
    const copies = ['/print/long-name', '/b', '/a?view=1', '/c'];
    for (const order of [copies, copies.toReversed()]) {
      const site = await serveSite({
        '/': page('home', ...order),
        '*': () => `${page('same')}<!-- ${Math.random()} -->`,
      });
      const crawl = await crawlOf(site.url(), { concurrency: 1 });
      expect(crawl.paths()).to.eql(['/', '/b']);
      for (const copy of ['/c', '/a?view=1', '/print/long-name'])
        expect(crawl.entries().get(site.url(copy))).to.eql({ target: site.url('/b') });
    }
  });

  it('prefers the canonical URL, and the one that names the language', async () => {
    const site = await serveSite({
      '/': page('home', '/a', '/articles/a', '/da/x', '/en/x'),
      '*': ({ url }) =>
        url.endsWith('x') ? '<html lang=en-GB><p>untranslated' : '<link rel=canonical href=/articles/a><p>article',
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/articles/a', '/en/x']);
  });

  it('merges on a canonical link only when the content agrees', async () => {
    const canonical = (text, ...links) => `<link rel=canonical href="/">${page(text, ...links)}`;
    const site = await serveSite({
      '/': canonical('home', '/pears?ref=x'),
      '/pears?ref=x': canonical('pears', '/pears'),
      '/pears': canonical('pears', '/plums'),
      '/plums': canonical('plums'),
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/pears', '/plums']);
  });

  it('follows the links of a copy', async () => {
    const site = await serveSite({
      '/': page('home', '/a/', '/b/'),
      '/a/': page('contents', 'guide'),
      '/b/': page('contents', 'guide'),
      '/a/guide': page('old guide'),
      '/b/guide': page('new guide'),
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/a/', '/a/guide', '/b/guide']);
  });

  it('keeps a page in each version of a manual, and stores no print view in place of its page', async () => {
    const paths = ['/1.0/guide', '/latest/guide', '/manual/faq'];
    const site = await serveSite({
      '/': page('home', ...paths, '/print/faq'),
      '*': ({ url }) => page(url.split('/').at(-1)),
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', ...paths]);
  });

  it('keeps pages that differ in one word, and picture pages with no text', async () => {
    const reference = (name) => `<title>Uses</title><p>${'shared words of every class page '.repeat(300)} ${name}`;
    const site = await serveSite({
      '/': page('home', '/a', '/b', '/c', '/d'),
      '/a': reference('Foo'),
      '/b': reference('Bar'),
      '/c': '<img src=1>',
      '/d': '<img src=2>',
    });
    expect((await crawlOf(site.url())).summary.pages).to.equal(5);
  });
});

describe('crawling: traps', () => {
  it('ends a path that grows for ever after a few requests, and names the trap', async () => {
    const site = await serveSite({ '*': page('terms', 'www.partner.test/info/', 'more/') });
    const crawl = await crawlOf(site.url('/terms/'), { maxPages: 0 });
    expect(crawl.paths()).to.eql(['/terms/']);
    expect(site.paths()).to.have.length(7);
    expect(crawl.skipped('trap').examples[0].detail).to.include('longer paths');
  });

  it('ends a growing path whose pages all differ', async () => {
    const site = await serveSite({ '*': () => page(randomBytes(8).toString('hex'), 'a/', 'b/') });
    const { summary } = await crawlOf(site.url(), { maxPages: 0 });
    expect(summary.pages).to.be.below(100);
  });

  it('bounds an endless calendar, and keeps a long real chain whole', async () => {
    const site = await serveSite({
      '/': page('home', '/diary?y=2020', '/news?page=1'),
      '*': ({ url }) => {
        const number = Number(url.split('=')[1]);
        if (url.startsWith('/diary')) return page(`Diary for ${number}`, `?y=${number - 1}`, `?y=${number + 1}`);
        return page(
          `News ${'abcdefghij'[number % 10]}${'klmnopqrst'[Math.floor(number / 10)]}`,
          ...(number < 80 ? [`?page=${number + 1}`] : []),
        );
      },
    });
    const crawl = await crawlOf(site.url(), { maxPages: 0 });
    const count = (start) => crawl.paths().filter((path) => path.startsWith(start)).length;
    const diary = count('/diary');
    expect(count('/news')).to.equal(80);
    expect(diary).to.be.within(65, 67);
    expect(crawl.skipped('trap').examples[0].detail).to.include('/diary?y=*');
    await crawl.refresh({ maxPages: 0 });
    expect(count('/diary')).to.equal(diary);
  });

  it('bounds a calendar that names its months, links in several directions and asks not to be indexed', async () => {
    const month = ({ url }) => {
      const number = Number(url.split('/').at(-1));
      const name = new Date(2000, number).toLocaleString('de', { month: 'long', year: 'numeric' });
      return `<meta name=robots content=noindex>${page(name, ...[-120, -12, -1, 1, 12, 120].map((step) => `/kalender/${number + step}`))}`;
    };
    const site = await serveSite({ '/': page('home', '/kalender/50000'), '*': month });
    const { summary } = await crawlOf(site.url(), { maxPages: 0, trapLimit: 6 });
    expect(summary).to.include({ end: 'finished', pages: 1 });
  });

  it('ends a series of addresses with no pattern that all give one page', async () => {
    const tag = () => `/tag/${[...randomBytes(8)].map((byte) => String.fromCharCode(97 + (byte % 26))).join('')}`;
    const site = await serveSite({ '*': () => page('No results', tag(), tag()) });
    expect((await crawlOf(site.url(), { maxPages: 0 })).summary).to.include({ pages: 1, end: 'finished' });
    expect(site.paths().length).to.be.below(140);
  });

  it('keeps every page of a numbered series that a list links to', async () => {
    const links = Array.from({ length: 200 }, (_, number) => `/item/${number}`);
    const site = await serveSite({ '/': page('home', ...links), '*': ({ url }) => page(`Item ${url.slice(6)}`) });
    expect((await crawlOf(site.url(), { trapLimit: 2 })).summary.pages).to.equal(201);
  });

  it('ends a site whose every link has a fresh token of an unknown name', async () => {
    const token = () => `?s=1${randomBytes(16).toString('hex')}`;
    const site = await serveSite({
      '*': ({ url }) => page(url.slice(1, 2) || 'home', `/a${token()}`, `/b${token()}`, `/c${token()}`),
    });
    const crawl = await crawlOf(site.url(), { maxPages: 0 });
    expect(Object.values(crawl.texts())).to.eql(['home', 'a', 'b', 'c']);
    expect(site.paths().length).to.be.below(20);
  });
});
