// npm run test:steering: orders and changed settings reach a running `start`.
import { writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { killCommands } from '../support/cli.js';
import { operatedDowser } from '../support/operatedDowser.js';
import { page, serveSite } from '../support/sites.js';

describe('a running start', () => {
  afterEach(killCommands);

  it('pauses in the middle of a crawl, stays paused through a restart, and goes on', async () => {
    const paths = Array.from({ length: 25 }, (_, at) => `/${String.fromCharCode(97 + at)}`);
    const site = await serveSite({ '/': page('home', ...paths), '*': ({ url }) => page(`leaf of${url.slice(1)}x`) });
    const args = ['start', site.url(), '--delay', 0.3];
    const first = await operatedDowser(args);
    await first.until(() => site.paths().length > 2);
    await first.api('pause', {});
    await first.until(() => first.command.stderr.includes('The crawl is paused'));
    const asked = site.paths().length;
    expect(await first.api('remove', { url: site.url() })).to.include({ outcome: 'removed' });
    expect((await first.stop()).code).to.equal(0);
    const second = await operatedDowser(args, { cwd: first.cwd });
    await second.until(() => second.command.stderr.includes('The crawl is paused'));
    await sleep(1000);
    expect(site.paths()).to.have.length(asked).and.length.below(paths.length);
    await second.api('resume', {});
    await second.until(async () => (await second.api('search?q=leaf')).total === paths.length);
  });

  it('tells of a failed login, takes a renewed one from the file, and survives a wrong one', async () => {
    let key = 'old';
    const guarded =
      (text, ...links) =>
      ({ headers }) =>
        headers['x-key'] === key ? page(text, ...links) : { status: 401 };
    const site = await serveSite({ '/': guarded('hall', '/a'), '/a': guarded('attic') });
    const login = (name = site.origin) =>
      JSON.stringify({ sites: { [name]: { login: { headers: { 'x-key': key } } } } });
    const { api, until, finds, settingsFile } = await operatedDowser(['start', site.url()], { settings: login() });
    const alertOf = async (wanted) => (await api('status')).alerts.find(({ kind }) => kind === wanted);
    await finds('attic');
    key = 'new';
    site.routes['/a'] = guarded('cellar');
    await api('refresh', {});
    expect((await until(() => alertOf('login'))).pages.examples).to.include(site.url('/a'));
    writeFileSync(settingsFile, login());
    await finds('cellar');
    await until(async () => !(await alertOf('login')));
    writeFileSync(settingsFile, login(site.url('/a')));
    expect((await until(() => alertOf('settings'))).message).to.include('has a path');
    site.routes['/new'] = guarded('garage');
    expect(await api('refresh', { url: site.url('/new') })).to.include({ outcome: 'revisiting' });
    await finds('garage');
  });

  it('leaves the manual for the first site that is added, and goes on when its limit is raised', async () => {
    const site = await serveSite({ '/': page('otter', '/b'), '/b': page('beaver') });
    const { api, until, finds, settingsFile } = await operatedDowser(['start'], { settings: '{ maxPages: 1 }' });
    await api('sites', { url: site.host });
    await finds('otter');
    await until(async () => (await api('status')).alerts.some(({ kind }) => kind === 'limit'));
    writeFileSync(settingsFile, '{}');
    await finds('beaver');
    expect(await api('status')).to.deep.include({ isManual: false, sites: [site.url()] });
  });
});
