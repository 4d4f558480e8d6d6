import { promisify } from 'node:util';
import { expect } from 'chai';
import { DataFolder } from '#dist/common/index.js';
import { AddressGuard, isPublicAddress } from '#dist/crawler/fetch/AddressGuard.js';
import { FolderBackend } from '#dist/crawler/index.js';
import { rulesOf } from '#dist/crawler/frontier/scope/ScopeRules.js';
import { CrawlStore } from '#dist/crawler/state/CrawlStore.js';
import { SeedRedirects } from '#dist/crawler/pipeline/request/SeedRedirects.js';
import { crawlOf } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { page, redirect, serveSite } from '../support/sites.js';

const PUBLIC = '93.184.216.34';
const resolving =
  (...addresses) =>
  async () =>
    addresses.map((address) => ({ address, family: 4 }));
const refusalOf = (promise) =>
  promise.then(
    () => 'allowed',
    (error) => error.message,
  );

describe('the address guard', () => {
  it('takes only public addresses for public, however a private one is wrapped', () => {
    const notPublic = [
      '127.0.0.1',
      '0.0.0.0',
      '10.1.2.3',
      '172.16.0.1',
      '192.168.1.1',
      '169.254.1.1',
      '100.64.0.1',
      '198.18.0.1',
      '224.0.0.1',
      '255.255.255.255',
      '::',
      '::1',
      'fe80::1',
      'fd00::1',
      'fec0::1',
      'ff02::1',
      '::ffff:10.0.0.1',
      '::ffff:7f00:1',
      '::7f00:1',
      '64:ff9b::a00:1',
      '2002:a00:1::',
      'nonsense',
    ];
    expect(notPublic.filter(isPublicAddress)).to.eql([]);
    expect(
      [PUBLIC, '172.32.0.1', '2606:2800:220:1::1', `::ffff:${PUBLIC}`, `64:ff9b::${PUBLIC}`].filter(isPublicAddress),
    ).to.have.length(5);
  });

  it('refuses a name if any of its addresses is private', async () => {
    const guard = new AddressGuard(resolving(PUBLIC, '10.0.0.1'));
    expect(await refusalOf(guard.resolve('s.test', false))).to.include('private address: 10.0.0.1');
    expect(await refusalOf(guard.resolve('s.test', true))).to.equal('allowed');
  });

  it('judges each look-up that a socket makes, so a name cannot change its address unseen', async () => {
    const answers = [PUBLIC, '10.0.0.1'];
    const lookup = promisify(new AddressGuard(() => resolving(answers.shift())()).lookupFunction(false));
    expect(await lookup('s.test', { all: true })).to.eql([{ address: PUBLIC, family: 4 }]);
    expect(await refusalOf(lookup('s.test', { all: true }))).to.include('private address');
  });

  for (const [address, mayBePrivate] of [
    [PUBLIC, false],
    ['10.0.0.1', true],
  ]) {
    it(`${mayBePrivate ? 'lets' : 'does not let'} the redirect of a seed at ${address} be private`, async () => {
      const guard = new AddressGuard(resolving(address));
      await guard.resolve('s.test', true);
      const store = await CrawlStore.open(new FolderBackend(new DataFolder(temporaryFolder())));
      const seed = { url: 'https://s.test/', scope: 'host' };
      store.setPlan({ ...store.plan, seeds: [seed] });
      new SeedRedirects(store, guard, () => {}).follow(seed, 'https://admin.s.test/');
      await store.close();
      expect(rulesOf(store).seeds.covers('https://admin.s.test/x')).to.equal(true);
      expect(rulesOf(store).seeds.isNamed('admin.s.test')).to.equal(mayBePrivate);
    });
  }
});

describe('crawling: private addresses', () => {
  async function sitesWithLures() {
    const inner = await serveSite({ '*': page('inner') });
    const lures = [
      inner.url('/port'),
      `http://inner.test:${inner.port}/name`,
      `http://2130706433:${inner.port}/number`,
      '/out',
    ];
    const site = await serveSite({
      '/': page('home', ...lures),
      '/out': redirect(inner.url('/redirect')),
      '/robots.txt': `Sitemap: ${inner.url('/map.xml')}`,
    });
    return { site, inner };
  }

  it('reaches no host or port but the named one, until a flag allows it', async () => {
    const { site, inner } = await sitesWithLures();
    const crawl = await crawlOf(site.url(), { scope: 'web', delay: 0 });
    expect(inner.requests).to.eql([]);
    expect((await crawl.why(`http://inner.test:${inner.port}/name`)).text)
      .to.include('private address')
      .and.include('--allow-private');
    await crawl.run([], { allowPrivate: true, delay: 0 });
    expect(inner.paths()).to.include.members(['/port', '/name', '/redirect']);
  });

  it('does not follow the redirect of a robots.txt into a private address', async () => {
    const inner = await serveSite({});
    const site = await serveSite({ '/robots.txt': redirect(inner.url('/admin')), '/': page('home') });
    expect((await crawlOf(site.url())).summary.seedsFailed).to.equal(true);
    expect(inner.requests).to.eql([]);
  });

  it('judges the target before it asks a proxy', async () => {
    const proxy = await serveSite({ 'http://s.test/': page('home', 'http://inner.test/', 'http://unknown.test/') });
    const resolver = async (name) =>
      name === 'inner.test'
        ? resolving('127.0.0.1')()
        : Promise.reject(Object.assign(new Error(), { code: 'ENOTFOUND' }));
    const crawl = await crawlOf(
      'http://s.test/',
      { scope: 'web', delay: 0 },
      { resolver, variables: { http_proxy: proxy.url() } },
    );
    expect(crawl.urls()).to.eql(['http://s.test/']);
    expect(proxy.paths().filter((url) => !url.startsWith('http://s.test/'))).to.eql([]);
    expect(crawl.skipped('failed').count).to.equal(2);
  });
});
