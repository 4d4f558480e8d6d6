import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { mochaHooks as browser } from '../browser/browser.js';
import { operateFromTheBrowser } from '../browser/operatorActions.js';
import { startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { operatedDowser } from '../support/operatedDowser.js';
import { page, serveSite } from '../support/sites.js';
import { newCluster } from './services.js';

describe("the operator's page on a cluster", function () {
  this.timeout(400_000);
  before(browser.beforeAll);
  after(browser.afterAll);

  it('does all that it does on a data folder', () =>
    operateFromTheBrowser({ env: newCluster().env, colorScheme: 'dark', width: 1280 }));

  it('steers running crawlers from a plain serve, and they follow their settings file', async () => {
    let release;
    const held = new Promise((resolve) => (release = resolve));
    const secret = ({ headers }) => (headers['x-key'] === 'new' ? page('treasure') : { status: 401 });
    const site = await serveSite({
      '/': page('hall', '/secret', '/slow'),
      '/secret': secret,
      '/slow': () => held.then(() => page('snail')),
    });
    const other = await serveSite({ '/': page('otter') });
    const [{ env }, cwd] = [newCluster(), temporaryFolder()];
    const login = (key) => JSON.stringify({ sites: { [site.origin]: { login: { headers: { 'x-key': key } } } } });
    const { api, until } = await operatedDowser(['serve'], { env, cwd, settings: login('old') });
    const crawlers = [0, 1].map(() => startDowser(['crawl', site.url(), '--threads', 1], { env, cwd }));
    const hasStatus = (url, status) => until(async () => (await api(`why?url=${url}`)).status === status);
    await hasStatus(site.url('/secret'), 'failed');
    await api('pause', {});
    await until(() => crawlers.every(({ stderr }) => stderr.includes('The crawl is paused')));
    await api('sites', { url: other.url() });
    writeFileSync(join(cwd, 'dowser.json'), login('new'));
    await until(() => crawlers.every(({ stderr }) => stderr.includes('was read again')));
    release();
    await api('resume', {});
    await hasStatus(site.url('/secret'), 'stored');
    await hasStatus(other.url(), 'stored');
    for (const { code, stderr } of await Promise.all(crawlers.map(({ finished }) => finished)))
      expect(code, stderr).to.equal(0);
  });
});
