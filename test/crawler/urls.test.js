import { randomBytes } from 'node:crypto';
import { expect } from 'chai';
import { crawlOf } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';

const anyPage = ({ url }) => page(`at ${Buffer.from(url).toString('hex')}`);

describe('crawling: URLs', () => {
  it('resolves links against the first base, itself resolved against the final URL', async () => {
    const site = await serveSite({
      '/': redirect('/shop/item/7/'),
      '/shop/item/7/': '<a href="early.html">x</a><base href="../../"><a href="cart.html">x</a><base href="/other/">',
      '*': anyPage,
    });
    await crawlOf(site.url());
    expect(site.paths()).to.have.members(['/', '/shop/item/7/', '/shop/early.html', '/shop/cart.html']);
  });

  it('sends a query exactly as it was written', async () => {
    const site = await serveSite({
      '/': page('home', '/app.php?/thread/12-kites/&amp;print', '/s?z=1&a=%E9&copy=2'),
      '/app.php?/thread/12-kites/&print': page('kites'),
      '/s?z=1&a=%E9&copy=2': page('sorted'),
    });
    expect((await crawlOf(site.url())).paths()).to.eql([
      '/',
      '/app.php?/thread/12-kites/&print',
      '/s?z=1&a=%E9&copy=2',
    ]);
  });

  it('keeps escapes that change the meaning, and joins those that do not', async () => {
    const distinct = ['/tag/in%252Fout', '/faq/why%3F/more', '/a%2Fb', '/a/b', '/sale/50%'];
    const site = await serveSite({ '/': page('home', ...distinct, '/%7Eann', '/~ann', '/a%2fb'), '*': anyPage });
    await crawlOf(site.url());
    expect(site.paths()).to.have.members(['/', ...distinct, '/%7Eann']);
  });

  it('fetches one URL once, however it is spelled', async () => {
    const site = await serveSite({ '*': anyPage });
    const spellings = [
      '/p?a=1&b=2',
      '/p?b=2&a=1',
      '/x/../p?a=1&b=2#top',
      `HTTP://${site.host}/p?a=1&utm_source=z&b=2`,
      ' /p?a=1&b=2\n',
    ];
    site.routes['/'] = page('home', ...spellings, '/?', '#top', 'mailto:a@b.test', 'javascript:go()', 'http://[bad');
    await crawlOf(site.url());
    expect(site.paths()).to.eql(['/', '/p?a=1&b=2']);
  });

  it('strips session ids by their name, not by the shape of their value', async () => {
    const fresh = () => randomBytes(16).toString('hex');
    const documents = [
      `/doc?id=${fresh()}`,
      `/doc?id=${fresh()}`,
      '/talk?session_id=7',
      '/talk?session_id=opening-keynote-2026',
    ];
    const site = await serveSite({
      '*': (request) =>
        anyPage(request) +
        page('', `/list;jsessionid=${fresh()}.node_3?page=2`, `/list?PHPSESSID=${fresh()}&page=2`, ...documents),
    });
    await crawlOf(site.url());
    expect(site.paths()).to.have.members(['/', '/list?page=2', ...documents]);
  });

  it('sends the path of a link as UTF-8, and its query in the encoding of the page', async () => {
    const body = Buffer.from(
      '<p>x<a href="/th\xE9?q=th\xE9"></a><a href="/x?q=%E9"></a><a href="/&#9731;"></a><a href="/y?q=&#9731;"></a>',
      'latin1',
    );
    const site = await serveSite({ '/': { headers: { 'content-type': 'text/html; charset=windows-1252' }, body } });
    await crawlOf(site.url());
    expect(site.paths()).to.have.members(['/', '/th%C3%A9?q=th%E9', '/x?q=%E9', '/%E2%98%83', '/y?q=%26%239731%3B']);
  });

  it('follows frames, image maps and translations, and a page whose name looks like a file', async () => {
    const home =
      '<link rel=alternate hreflang=de href=/de><link rel=stylesheet href=/s.css><iframe src=/f></iframe><area href=/m><a href=/Node.js>x</a>';
    const site = await serveSite({ '/': home, '*': anyPage });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/Node.js', '/de', '/f', '/m']);
  });

  it('takes no more links from a page than its size accounts for, and says so', async () => {
    const links = Array.from({ length: 5000 }, (_, number) => `<a href=${number}>`).join('');
    const site = await serveSite({ '/': `<base href="/${'x'.repeat(3900)}/"><p>home${links}` });
    const crawl = await crawlOf(site.url(), { maxPages: 1 });
    expect(crawl.summary.queued).to.be.within(100, 400);
    expect(crawl.notices.join()).to.include('past the limit on links');
  });

  it('refuses a URL past the length limit, and goes on', async () => {
    const site = await serveSite({ '/': page('home', `/${'a'.repeat(5000)}`, '/ok'), '*': anyPage });
    const crawl = await crawlOf(site.url());
    expect(site.paths()).to.eql(['/', '/ok']);
    expect(crawl.skipped('refused').examples[0].detail).to.include('longer than 4096');
  });
});
