import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { COMMANDS } from '#dist/scripts/cli/commandTable.js';
import { dowserJson, eventually, runDowser, startDowser } from '../support/cli.js';
import { filesIn, rawContentOf } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

const lastLine = (text) => text.trimEnd().split('\n').at(-1);
const smallSite = () =>
  serveSite({
    '/': page('orchard', '/pears', '/plums', '/file', '/missing'),
    '/pears': page('pears'),
    '/plums': page('plums'),
    '/file': { headers: { 'content-type': 'image/png' } },
  });

/** The commands as a user in an empty folder runs them. */
function user(env) {
  const cwd = temporaryFolder();
  const options = { cwd, env };
  const found = async (query) => (await dowserJson(['search', query], options)).results.map(({ url }) => url);
  return {
    cwd,
    found,
    run: (...args) => runDowser(args, options),
    json: (...args) => dowserJson(args, options),
    start: (...args) => startDowser(args, options),
  };
}

describe('the commands', () => {
  it('each explain themselves, and refuse an unknown flag in one line', async () => {
    for (const { name } of COMMANDS) expect((await runDowser([name, '--help'])).stdout).to.include('--data');
    const { code, stderr } = await runDowser(['crawl', '--max-page', '3']);
    expect(code).to.equal(1);
    expect(stderr).to.match(/^dowser: unknown option '--max-page'.*--max-pages.*\n$/);
  });

  it('say what to run before the first crawl, and leave no files', async () => {
    const { run, cwd } = user();
    for (const args of [['index'], ['check'], ['why', 'a.test'], ['remove', 'a.test'], ['export', 'x.warc']]) {
      expect(await run(...args))
        .to.include({ code: 1, stdout: '' })
        .and.have.property('stderr')
        .that.includes('dowser crawl');
    }
    expect((await run('status')).stdout).to.include('Crawl: none yet');
    expect((await run('crawl', 'ftp://a.test/')).stderr).to.include('not a web address');
    expect(filesIn(cwd)).to.eql([]);
  });

  it('crawl from seeds.txt and dowser.json, say how to go on at the limit, and sum up what was skipped', async () => {
    const site = await smallSite();
    const { run, json, cwd } = user();
    writeFileSync(join(cwd, 'seeds.txt'), `${site.host}\r\n`);
    writeFileSync(join(cwd, 'dowser.json'), '{ "maxPages": 1, "exclude": "/plums" }');
    const first = await run('crawl');
    expect(first).to.include({ code: 0, stdout: '' });
    expect(first.stderr)
      .to.include(`${site.url()} (scope host)`)
      .and.include('Exclude: /plums')
      .and.include('higher --max-pages');
    const second = await run('crawl', '--max-pages', 0);
    expect(second.stderr)
      .to.match(/1 not HTML\n.*\/file \(it is image\/png\)/)
      .and.include('1 not found');
    expect(await json('crawl')).to.include({ pages: 2 });
  });

  it('show progress as plain lines, and stop cleanly on a signal', async function () {
    if (process.platform === 'win32') this.skip();
    const site = await serveSite({ '/': page('home', '/slow'), '/slow': () => undefined });
    const { start, run } = user();
    const crawl = start('crawl', site.url());
    await eventually(() =>
      /1 page, .* pages\/s, 1 queued, 1 host, 0 errors, .* fetched, .* ms latency, .* memory\n/.test(crawl.stderr),
    );
    expect((await run('crawl', site.url())).stderr).to.include('Another crawler is using');
    expect((await run('status')).stdout).to.include('running');
    expect((await run('check')).stdout)
      .to.include('Store: no damage')
      .and.include('A crawl is running');
    crawl.kill('SIGINT');
    const { code, stderr } = await crawl.finished;
    expect(code).to.equal(130);
    expect(stderr).to.include('Run the same command to go on').and.not.include('\x1b');
  });

  it('fail a crawl whose seeds all fail, whose store stays empty, or whose refresh holds back', async () => {
    const site = await smallSite();
    const hidden = await serveSite({ '/': '<meta name=robots content=noindex><p>x', '/app': '<script></script>' });
    const { run, json } = user();
    const failure = async (...args) => {
      const { code, stderr } = await run('crawl', ...args);
      expect(code, stderr).to.equal(1);
      return lastLine(stderr);
    };
    expect(await failure(hidden.url()))
      .to.include('No page was stored')
      .and.include('noindex');
    expect(await failure(hidden.url('/app'))).to.include('empty without JavaScript');
    expect(await json('crawl', site.url())).to.include({ pages: 3 });
    expect(await failure(site.url('/nothing'))).to.include('HTTP 404');
    expect(await json('crawl', site.url())).to.include({ pages: 3 });
    site.routes = {};
    expect(await failure('--refresh'))
      .to.include('3 of 3 pages')
      .and.include('--confirm-removals');
    expect((await json('status')).crawl.progress.pages).to.equal(3);
  });

  it('tell why a page is or is not in the index, with crawled text made harmless', async () => {
    const site = await smallSite();
    site.routes['/robots.txt'] = 'User-agent:\x0b*\nDisallow:\x0b/plums';
    const { run, json } = user();
    await json('crawl', site.url());
    expect(await json('why', site.url('/pears'))).to.include({ status: 'stored' });
    expect((await json('status')).index).to.equal(null);
    await json('index');
    expect((await run('why', `${site.host}/pears`)).stdout)
      .to.include(`found through ${site.url()}`)
      .and.match(/PageRank is \d.*place \d of 2/);
    expect((await run('why', site.url('/plums'))).stdout)
      .to.include('line 2')
      .and.include('"Disallow: /plums"');
    expect((await run('why', site.url('/unlinked'))).stdout).to.include('never linked');
    expect((await run('status')).stdout)
      .to.include('up to date')
      .and.match(/127\.0\.0\.1:\d+ +2 +2 +0 +0 +3/);
  });

  it('remove a page from results and suggestions, also under a running indexer', async () => {
    const site = await smallSite();
    const { json, start, found, run, cwd } = user();
    await json('crawl', site.url());
    await json('index');
    expect(await json('remove', site.url('/pears'))).to.include({ removed: 1, pages: 2 });
    expect(await json('search', 'pearz'))
      .to.include({ total: 0 })
      .and.not.have.any.keys('suggestion', 'correction');
    const follower = start('index', '--follow');
    await eventually(() => follower.stderr.includes('The index holds'));
    expect((await run('index')).stderr).to.include('Another indexer');
    await json('remove', site.url('/plums'));
    expect([await found('pears'), await found('plums')]).to.eql([[], []]);
    expect(await json('search', 'plumz')).to.include({ total: 0 });
    await eventually(() => !rawContentOf(join(cwd, 'data', 'index')).includes('"plums"'));
    follower.kill();
    await follower.finished;
  });

  it('move a store through export and import', async () => {
    const site = await smallSite();
    const [from, to] = [user(), user()];
    await from.json('crawl', site.url());
    expect(await from.json('export', 'pages.warc.gz')).to.include({ pages: 3, format: 'warc' });
    expect((await from.run('export', '-')).stdout.trimEnd().split('\n')).to.have.length(3);
    expect((await from.run('export', 'pages.txt')).stderr).to.include('--format');
    expect(await to.json('import', join(from.cwd, 'pages.warc.gz'))).to.include({ pages: 3 });
    await to.json('index');
    expect(await to.found('plums')).to.eql([site.url('/plums')]);
  });

  it('report a damaged index, serve nothing from it, and rebuild it', async () => {
    const site = await smallSite();
    const { run, json, found, cwd } = user();
    await json('crawl', site.url());
    await json('index');
    for (const path of filesIn(join(cwd, 'data', 'index')).filter(
      (name) => !/lock|manifest/.test(name.slice(cwd.length)),
    )) {
      writeFileSync(
        path,
        readFileSync(path).map((byte, offset) => (offset % 50 === 25 ? ~byte : byte)),
      );
    }
    expect(await run('check'))
      .to.include({ code: 1 })
      .and.have.property('stderr')
      .that.includes('--rebuild');
    expect(await run('search', 'pears')).to.include({ code: 1, stdout: '' });
    await json('index', '--rebuild');
    expect(await json('check')).to.include({ ok: true });
    expect(await found('pears')).to.eql([site.url('/pears')]);
  });

  it("crawl the manual when there are no seeds, past any proxy, and keep it out of the user's own crawl", async () => {
    const [site, proxy] = [await smallSite(), await serveSite({})];
    const { run, json, found, cwd } = user({ http_proxy: proxy.url(), no_proxy: site.host });
    expect((await run('crawl')).stderr).to.include('dowser crawl https://example.org');
    await json('index');
    expect((await found('dowser'))[0]).to.include('/manual/');
    expect(existsSync(join(cwd, 'data', 'pages'))).to.equal(false);
    expect(await json('crawl', site.url())).to.include({ pages: 3 });
    expect(await json('index')).to.include({ pages: 3 });
    expect(await found('dowser')).to.eql([]);
    expect(proxy.requests).to.eql([]);
  });
});
