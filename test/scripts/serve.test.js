import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { DataFolder } from '#dist/common/index.js';
import { readIndexFacts } from '#dist/indexer/index.js';
import { article, ask, textsOf } from '../interface/serving.js';
import { dowserJson, eventually, runDowser, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { pageEntry } from '../support/pageLog.js';
import { indexEntries } from '../support/searching.js';
import { page, serveSite } from '../support/sites.js';

describe('the serve command', () => {
  let server;
  afterEach(async () => {
    server?.kill('SIGKILL');
    await server?.finished;
  });

  async function serve(cwd, flags = [], env = {}) {
    server = startDowser(['serve', '--port', 0, ...flags], { cwd, env });
    const [, status, root] = await eventually(() => /^Status: ((\S+)\/status\.html\S*)/m.exec(server.stderr));
    return { root, status };
  }

  it('says what to run, follows a crawl and an index, and stops cleanly having logged nothing', async () => {
    const cwd = temporaryFolder();
    const site = await serveSite({
      '/': page('Lantern', '/a', '/broken'),
      '/a': page('Wick'),
      '/broken': { status: 403 },
    });
    const { root, status } = await serve(cwd);
    expect(textsOf((await ask(`${root}/searchPage.html`)).document, 'pre')[0]).to.match(/dowser crawl .*dowser index/);
    await dowserJson(['crawl', site.url()], { cwd });
    await dowserJson(['index'], { cwd });
    expect((await ask(`${root}/api/search?q=wick`)).json.results[0].url).to.equal(site.url('/a'));
    const report = (await ask(status)).document;
    expect(textsOf(report, '.tiles b').slice(0, 5)).to.eql(['Idle', '2', '0', '1', '2']);
    expect(textsOf(report, 'th')).to.include('HTTP 403');
    expect((await ask(`${root}/health`, { host: 'other.example' })).status).to.equal(403);
    expect((await ask(`${root}/cached.html?url=${site.url()}`)).status).to.equal(200);
    server.kill('SIGTERM');
    const { code, stdout, stderr } = await server.finished;
    expect([code, stdout]).to.eql([0, '']);
    expect(
      stderr
        .trim()
        .split('\n')
        .map((line) => line.split(' ')[0]),
    ).to.eql(['Search:', 'Status:', 'There']);
  });

  it('answers every search while pages are indexed and segments are merged', async () => {
    const cwd = temporaryFolder();
    const data = new DataFolder(join(cwd, 'store'));
    const [rounds, pagesInRound] = [12, 20];
    const indexRound = (round) => {
      const numbers = Array.from({ length: pagesInRound }, (_, at) => round * pagesInRound + at);
      const entries = numbers.map((number) => pageEntry(`http://s.test/${number}`, article(`Lantern ${number}`)));
      return indexEntries(data, entries);
    };
    await indexRound(0);
    const { root } = await serve(cwd, ['--data', 'store']);
    const search = () => ask(`${root}/api/search?q=lantern`);
    let isIndexing = true;
    const searchAllAlong = async () => {
      const outcomes = new Set();
      while (isIndexing) {
        const { status, json } = await search();
        outcomes.add(`${status} with ${json.results?.length} results`);
      }
      return [...outcomes];
    };
    const searchers = Promise.all(Array.from({ length: 4 }, searchAllAlong));
    for (let round = 1; round < rounds; round++) await indexRound(round);
    await eventually(async () => (await search()).json.total === rounds * pagesInRound);
    isIndexing = false;
    for (const outcomes of await searchers) expect(outcomes).to.eql(['200 with 10 results']);
    expect(readIndexFacts(data).segments).to.be.below(rounds / 2);
  });

  it('serves the manual with links that open, and says how to name a site', async () => {
    const cwd = temporaryFolder();
    await dowserJson(['crawl'], { cwd });
    await dowserJson(['index'], { cwd });
    const { root } = await serve(cwd);
    await eventually(() => server.stderr.includes('To search a site of your own'));
    const { results } = (await ask(`${root}/api/search?q=dowser`)).json;
    expect(results).not.to.eql([]);
    for (const { url } of results) expect([url.startsWith(root), (await ask(url)).status]).to.eql([true, 200]);
  });

  it('takes branding from the settings file, and never prints a token that the owner chose', async () => {
    const cwd = temporaryFolder();
    const token = 'chosen-by-the-owner';
    writeFileSync(join(cwd, 'mark.svg'), '<svg xmlns="http://www.w3.org/2000/svg"/>');
    writeFileSync(join(cwd, 'dowser.json'), JSON.stringify({ name: 'Handbook', logo: 'mark.svg' }));
    const { root, status } = await serve(cwd, ['--log-requests'], { DOWSER_TOKEN: token });
    expect((await ask(`${status}?token=${token}`)).document.title).to.equal('Status – Handbook');
    expect((await ask(`${root}/favicon.ico`)).headers['content-type']).to.equal('image/svg+xml');
    await eventually(() => server.stderr.includes('"route":"/status.html"'));
    expect(server.stderr).not.to.include(token);
  });

  it('fails in one line that names the cause', async () => {
    const { port } = await serveSite({});
    for (const [flags, cause] of [
      [['--port', port], `Port ${port} on 127.0.0.1 is in use`],
      [['--logo', 'absent.png'], 'absent.png: there is no such file'],
      [['--public-url', 'https://example.org/?a'], '--public-url must be'],
    ]) {
      const { code, stderr } = await runDowser(['serve', ...flags]);
      expect([code, stderr.trim().split('\n').length]).to.eql([1, 1]);
      expect(stderr).to.include(cause);
    }
  });
});
