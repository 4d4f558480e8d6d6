import { readdirSync } from 'node:fs';
import { expect } from 'chai';
import { eventually, runDowser, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

describe('start', () => {
  let command;
  afterEach(() => {
    command?.kill('SIGKILL');
    return command?.finished;
  });

  async function started(args, cwd = temporaryFolder()) {
    command = startDowser(['start', '--port', 0, ...args], { cwd });
    const [origin] = await eventually(() => /http:\S+(?=\/searchPage\.html)/.exec(command.stderr));
    const found = async (query) => (await (await fetch(`${origin}/api/search?q=${query}`)).json()).results?.[0]?.url;
    return { origin, found };
  }

  it('shows results while the crawl is still going, and stays up after it', async () => {
    let answer;
    const site = await serveSite({
      '/': page('orchard', '/slow'),
      '/slow': () => new Promise((resolve) => (answer = resolve)),
    });
    const { found } = await started([site.url()]);
    expect(await eventually(() => found('orchard'))).to.equal(site.url());
    answer(page('medlars'));
    await eventually(() => command.stderr.includes('Ready'));
    expect(await eventually(() => found('medlars'))).to.equal(site.url('/slow'));
  });

  it("serves the manual when it has no seeds, with links that open, until the user's own crawl", async () => {
    const cwd = temporaryFolder();
    const { origin, found } = await started([], cwd);
    await eventually(() => command.stderr.includes('dowser start https://example.org'));
    const url = await found('sitemap');
    expect(url).to.include(`${origin}/manual/`);
    expect(await (await fetch(url)).text()).to.include('sitemap');

    const site = await serveSite({ '/': page('orchard') });
    for (const args of [['crawl', site.url()], ['index']]) expect((await runDowser(args, { cwd })).code).to.equal(0);
    await eventually(() => found('orchard'));
    expect(await found('sitemap')).to.equal(undefined);
  });

  it('keeps a site fresh in memory, through an outage, and leaves no files', async () => {
    const cwd = temporaryFolder();
    const site = await serveSite({ '/': page('otter') });
    const { origin, found } = await started([site.url(), '--memory', '--every', '1s'], cwd);
    await eventually(() => found('otter'));
    site.routes['/'] = { status: 501 };
    await eventually(() => command.stderr.includes('HTTP 501'));
    expect(await found('otter')).to.equal(site.url());
    site.routes['/'] = page('stoat');
    await eventually(() => found('stoat'));
    expect(await found('otter')).to.equal(undefined);
    expect(await (await fetch(`${origin}/api/page?url=${site.url()}`)).text()).to.include('stoat');
    command.kill('SIGTERM');
    if (process.platform !== 'win32') expect((await command.finished).code).to.equal(0);
    expect(readdirSync(cwd)).to.eql([]);
  });

  it('ends with the cause when there is nothing to serve, or the port is taken', async () => {
    const site = await serveSite({});
    expect(await runDowser(['start', site.url(), '--port', 0]))
      .to.include({ code: 1 })
      .and.have.property('stderr')
      .that.includes('HTTP 404');
    expect((await runDowser(['start', site.url(), '--port', site.port])).stderr).to.match(
      /^dowser: Port \d+ .* in use.*\n$/,
    );
    expect((await runDowser(['start', '--every', 'daily'])).stderr).to.include('--every must be a time');
  });
});
