import { mkdirSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { dirname, join } from 'node:path';
import { expect } from 'chai';
import { privateAuthority } from '../support/certificates.js';
import { crawlOf, rawContentOf } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { page, redirect, serveSite } from '../support/sites.js';

describe('crawling: logins', () => {
  const SECRETS = ['pass word+1', 'token-0123456789', 'session-0123456789'];
  const BASIC = `Basic ${Buffer.from(`ann:${SECRETS[0]}`).toString('base64')}`;
  const login = {
    username: 'ann',
    password: SECRETS[0],
    headers: { 'X-Api-Key': SECRETS[1] },
    cookies: { sid: SECRETS[2] },
  };

  it('sends a login to its own origin only, and stores no part of it', async () => {
    const other = await serveSite({ '/': page('other'), '/landing': page('landing') });
    const site = await serveSite({
      '/': ({ headers }) => ({
        headers: { 'set-cookie': 'renewed=1' },
        body: page(
          `hello ${headers.authorization} ${headers['x-api-key']} ${headers.cookie}`,
          '/out',
          '/next',
          '/logout',
        ),
      }),
      '/out': redirect(other.url('/landing')),
      '/next': page('next'),
    });
    const crawl = await crawlOf([site.url(), other.url()], { sites: { [site.host]: { login } } });

    const { headers } = site.requests.find(({ path }) => path === '/next');
    expect(headers).to.include({
      authorization: BASIC,
      'x-api-key': SECRETS[1],
      cookie: `sid=${SECRETS[2]}; renewed=1`,
    });
    expect(other.paths()).to.include('/landing');
    for (const request of other.requests)
      expect(request.headers).to.not.have.any.keys('authorization', 'x-api-key', 'cookie');
    expect(site.paths()).to.not.include('/logout');
    const kept = rawContentOf(crawl.data.root) + JSON.stringify([...crawl.entries(), crawl.summary]);
    for (const secret of [...SECRETS, BASIC.slice(6)]) expect(kept).to.not.include(secret);
    for (const stored of crawl.pages()) expect(stored.private === true).to.equal(stored.url.startsWith(site.url()));
  });

  it('takes a login from a seed for that run only', async () => {
    const site = await serveSite({
      '/': ({ headers }) => (headers.authorization === BASIC ? page('home') : { status: 401 }),
    });
    const crawl = await crawlOf(`http://ann:${encodeURIComponent(SECRETS[0])}@${site.host}/`);
    expect(crawl.urls()).to.eql([site.url()]);
    expect(rawContentOf(crawl.data.root)).to.not.include('ann:');
    expect((await crawl.refresh()).summary.failedSeeds[0].reason).to.include('needs a login');
    expect(crawl.urls()).to.eql([site.url()]);
  });

  it('fetches the pages that led to a login form once it has a login', async () => {
    const site = await serveSite({
      '/': page('home', '/login', '/wiki'),
      '/login': `${page('Welcome')}<input type=password>`,
      '/wiki': ({ headers }) => (headers.cookie ? redirect('/handbook/') : redirect('/login')),
      '/handbook/': page('handbook'),
    });
    const crawl = await crawlOf(site.url(), { concurrency: 1 });
    await crawl.run([], { sites: { [site.host]: { login: { cookies: { space: 'handbook' } } } } });
    expect(crawl.texts()).to.include({ '/handbook/': 'handbook' });
  });

  it('fails a seed that leads to a login form, and stores no form', async () => {
    const site = await serveSite({
      '/': redirect('/users/sign_in'),
      '/users/sign_in': `${page('Welcome')}<input type=password>`,
    });
    const { summary } = await crawlOf(site.url());
    expect(summary).to.include({ pages: 0, seedsFailed: true });
    expect(summary.failedSeeds[0].reason).to.include('needs a login');
  });
});

describe('crawling: HTTPS and proxies', () => {
  let tls;
  let ca;
  before(async () => {
    ({ tls } = await privateAuthority());
    ca = join(temporaryFolder(), 'ca.pem');
    writeFileSync(ca, `\uFEFFOur authority\r\n${tls.cert.replace(/\r?\n/g, '\r\n')}`);
  });

  it('trusts a private authority only when it is named', async () => {
    const site = await serveSite({ '/': page('secure') }, { tls });
    const crawl = await crawlOf(site.url());
    expect(crawl.summary.failedSeeds[0].reason).to.include('--ca');
    expect((await crawl.run(site.url(), { ca })).urls()).to.eql([site.url()]);
  });

  it('goes through the proxy of the usual variables, tunnels https, and honours no_proxy', async () => {
    const secure = await serveSite({ '/': page('secure') }, { tls });
    const direct = await serveSite({ '/': page('direct') });
    const proxy = await serveSite({ 'http://plain.test/': page('plain') });
    proxy.server.on('connect', (request, client) => {
      proxy.requests.push({ path: request.url, headers: request.headers });
      const upstream = connect(secure.port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      client
        .on('error', () => upstream.destroy())
        .pipe(upstream)
        .on('error', () => client.destroy())
        .pipe(client);
    });
    const variables = {
      http_proxy: `me:secret@${proxy.host}`,
      HTTPS_PROXY: proxy.url(),
      no_proxy: 'example.org, 127.0.0.1',
    };
    const crawl = await crawlOf(
      ['http://plain.test/', 'https://s.test/', direct.url()],
      { ca, delay: 0 },
      { variables },
    );
    expect(crawl.pages().map(({ text }) => text)).to.have.members(['plain', 'secure', 'direct']);
    expect(proxy.paths()).to.include('s.test:443').and.not.include(direct.url());
    expect(proxy.requests.find(({ path }) => path === 'http://plain.test/').headers).to.have.property(
      'proxy-authorization',
    );
  });
});

describe("crawling: an owner's own site", () => {
  function folderOf(files) {
    const folder = join(temporaryFolder(), 'site');
    for (const [name, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, name)), { recursive: true });
      writeFileSync(join(folder, name), text);
    }
    return folder;
  }
  const noLookups = { resolver: (name) => Promise.reject(new Error(`looked up ${name}`)) };

  it('lists a folder under its public address, unlinked files too, and reads nothing beside it', async () => {
    const folder = folderOf({
      'index.html': page(
        'home',
        'guide',
        '/docs/about',
        'https://example.org/docs/guide/',
        '../outside.html',
        '%2e%2e%2foutside.html',
        '.draft.html',
        'link.html',
      ),
      'guide/index.html': page('guide'),
      'about.html': page('about'),
      'un linked 50% é.HTM': page('café'),
      '.draft.html': page('draft'),
      '../outside.html': page('outside'),
    });
    if (process.platform !== 'win32') symlinkSync(join(folder, '../outside.html'), join(folder, 'link.html'));
    const crawl = await crawlOf(folder, { baseUrl: 'https://example.org/docs' }, noLookups);
    expect(crawl.texts()).to.eql({
      '/docs/': 'home',
      '/docs/about': 'about',
      '/docs/guide/': 'guide',
      '/docs/un%20linked%2050%25%20%C3%A9.HTM': 'café',
    });
    expect(crawl.skipped('failed')).to.equal(undefined);

    rmSync(join(folder, 'about.html'));
    writeFileSync(join(folder, 'new.html'), page('new'));
    expect(Object.values((await crawl.refresh({}, noLookups)).texts())).to.eql(['home', 'guide', 'new', 'café']);
    renameSync(folder, `${folder}-moved`);
    expect((await crawl.refresh({}, noLookups)).summary.failedSeeds[0].reason).to.include('cannot be read');
    expect(crawl.paths()).to.have.length(4);
  });

  it('lists a staging server under its public address, whichever of the two its links use', async () => {
    const staging = await serveSite({
      '/robots.txt': 'User-agent: *\nDisallow: /',
      '/old': redirect('/c'),
      '*': ({ url }) => page(`at ${url}`),
    });
    staging.routes['/'] = page('home', 'https://example.org/a', staging.url('/b'), '/old');
    staging.routes['/sitemap.xml'] = '<urlset><url><loc>https://example.org/d</loc></url></urlset>';
    const crawl = await crawlOf(
      staging.url(),
      { baseUrl: 'https://example.org', ignoreRobots: staging.host },
      noLookups,
    );
    expect(crawl.urls()).to.eql(['/', '/a', '/b', '/c', '/d'].map((path) => `https://example.org${path}`));
    expect((await crawl.why(staging.url('/b'))).status).to.equal('stored');
  });
});
