import { expect } from 'chai';
import { crawlOf } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';

describe('crawling: redirects', () => {
  it('comes back to a page after a cookie check, for each page that has one', async () => {
    const paper =
      (name) =>
      ({ headers }) =>
        headers.cookie?.includes(`${name}=1`) ? page(name) : redirect(`/check?for=${name}`);
    const check = ({ url }) =>
      redirect(`/${url.split('=')[1]}`, 302, { 'set-cookie': `${url.split('=')[1]}=1; Path=/` });
    const site = await serveSite({
      '/': page('home', '/one', '/two'),
      '/one': paper('one'),
      '/two': paper('two'),
      '*': check,
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/one', '/two']);
  });

  it('comes back after a cookie check that answers with a meta refresh, and ends one that never lets it in', async () => {
    const back = (path, headers) => ({ headers, body: `<meta http-equiv=refresh content="0;url=${path}">` });
    const site = await serveSite({
      '/': page('home', '/paper', '/locked'),
      '/paper': ({ headers }) => (headers.cookie ? page('paper') : redirect('/check')),
      '/check': back('/paper', { 'set-cookie': 'ok=1' }),
      '/locked': redirect('/wall'),
      '/wall': back('/locked'),
    });
    const crawl = await crawlOf(site.url());
    expect(crawl.paths()).to.eql(['/', '/paper']);
    expect((await crawl.why(site.url('/locked'))).text).to.include('too many redirects');
  });

  it('takes a Refresh header for a redirect, unless it only reloads', async () => {
    const site = await serveSite({
      '/': { headers: { refresh: '0; url=/live' }, body: page('wait') },
      '/live': { headers: { refresh: '2; url=/live' }, body: page('live') },
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/live']);
  });

  it('stops a loop at the hop limit, and reports it', async () => {
    const site = await serveSite({ '/': page('home', '/a', '/b'), '/a': redirect('/b'), '/b': redirect('/a', 301) });
    const crawl = await crawlOf(site.url());
    expect(site.paths().length).to.be.at.most(23);
    expect(crawl.skipped('failed')).to.include({ count: 2 });
    expect((await crawl.why(site.url('/a'))).text).to.include('redirect loop');
  });

  it('follows ten redirects, and not eleven', async () => {
    const step = ({ url }) => {
      const [, name, left] = url.split('/');
      return left === '0' ? page(name) : redirect(`/${name}/${left - 1}`);
    };
    const site = await serveSite({ '/': page('home', '/ten/10', '/eleven/11'), '*': step });
    expect((await crawlOf(site.url())).paths()).to.eql(['/', '/ten/0']);
  });

  it('fetches and stores a page once when links and redirects both lead to it', async () => {
    const site = await serveSite({
      '/': page('home', '/old', '/new', '/older'),
      '/old': redirect('/new'),
      '/older': redirect('/new#x', 301),
      '/new': page('new'),
    });
    const crawl = await crawlOf(site.url());
    expect(site.paths()).to.have.members(['/', '/old', '/older', '/new']);
    expect(crawl.entries().get(site.url('/older'))).to.eql({ target: site.url('/new') });
    expect(crawl.paths()).to.eql(['/', '/new']);
  });

  it('lets only the redirect of a seed widen the scope, and says so', async () => {
    const other = await serveSite({ '/': page('other') });
    const site = await serveSite({
      '/en/': page('english', 'about', '/out'),
      '/en/about': page('about'),
      '/out': redirect(`http://other.test:${other.port}/`),
    });
    const www = `http://www.s.test:${site.port}`;
    site.routes['/'] = redirect(`${www}/en/`, 301);
    site.routes['/robots.txt'] = ({ headers }) =>
      headers.host.startsWith('www') ? { status: 404 } : redirect(`${www}/robots.txt`, 301);
    const crawl = await crawlOf(`http://s.test:${site.port}/`, { delay: 0 });
    expect(crawl.urls()).to.eql([`${www}/en/`, `${www}/en/about`]);
    expect(other.requests).to.eql([]);
    expect(crawl.notices.join()).to.include(`redirects to ${www}/en/, which joins the scope`);

    site.routes['/en/'] = page('english', 'new');
    site.routes['/en/new'] = page('new');
    expect((await crawl.refresh({ delay: 0 })).urls()).to.include(`${www}/en/new`);
  });

  it('fails a seed that redirects to another domain, and names the target', async () => {
    const other = await serveSite({ '/': page('other') });
    const site = await serveSite({ '/': redirect(`http://other.test:${other.port}/`, 301) });
    const { summary } = await crawlOf(`http://s.test:${site.port}/`, { delay: 0 });
    expect(summary.seedsFailed).to.equal(true);
    expect(summary.failedSeeds[0].reason).to.include('other.test');
    expect(other.requests).to.eql([]);
  });

  it('follows a session id in a redirect, but lists the page without it', async () => {
    const site = await serveSite({ '/': redirect('/;jsessionid=AB12'), '/;jsessionid=AB12': page('home') });
    expect((await crawlOf(site.url())).paths()).to.eql(['/']);
  });

  it('sends the bytes of a Location header on unchanged', async () => {
    const site = await serveSite({
      '/': redirect(Buffer.from('/café').toString('latin1')),
      '/caf%C3%A9': page('coffee'),
    });
    expect((await crawlOf(site.url())).paths()).to.eql(['/caf%C3%A9']);
  });

  it('takes a meta refresh for a redirect only when it leads elsewhere, soon, for every browser', async () => {
    const site = await serveSite({
      '/': page('home', '/a', '/b', '/c', '/d'),
      '/a': '<noscript><meta http-equiv=refresh content="0;url=/need-js"></noscript><p>quince',
      '/b': `<meta content="0; URL='new.html'" http-equiv="Refresh"><p>moved`,
      '/c': '<meta http-equiv=refresh content="300"><p>scores',
      '/d': '<meta http-equiv=refresh content="900; url=/"><p>session',
      '/new.html': page('new'),
    });
    const crawl = await crawlOf(site.url());
    expect(crawl.paths()).to.eql(['/', '/a', '/c', '/d', '/new.html']);
    expect(crawl.entries().get(site.url('/b'))).to.eql({ target: site.url('/new.html') });
  });

  it('ends loops and endless chains of meta refreshes', async () => {
    const to = (url) => `<meta http-equiv=refresh content="0;url=${url}">`;
    const site = await serveSite({
      '/': page('home', '/a', '/n/0'),
      '/a': to('/b'),
      '/b': to('/a'),
      '*': ({ url }) => to(`/n/${Number(url.slice(3)) + 1}`),
    });
    const crawl = await crawlOf(site.url());
    expect(crawl.skipped('failed').examples.map(({ detail }) => detail)).to.have.members([
      'redirect loop',
      'too many redirects: more than 10',
    ]);
  });
});
