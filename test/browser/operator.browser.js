import { expect } from 'chai';
import { killCommands, runDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { operatedDowser, serveAviary, TOKEN } from '../support/operatedDowser.js';
import { serveSite } from '../support/sites.js';
import { expectAccessible, openTab } from './browser.js';
import { operateFromTheBrowser } from './operatorActions.js';

describe("the operator's page", function () {
  this.timeout(300_000);
  afterEach(killCommands);

  it('does all that a terminal would', () => operateFromTheBrowser({ colorScheme: 'light', width: 1280 }));

  it('does so behind TLS, under a path prefix, on a phone', () =>
    operateFromTheBrowser({ behindTls: true, colorScheme: 'dark', width: 360 }));

  it('says what a plain serve cannot do, and takes no form from another site', async () => {
    const [site, cwd] = [await serveAviary(), temporaryFolder()];
    for (const args of [['crawl', site.url()], ['index']]) await runDowser(args, { cwd });
    const dowser = await operatedDowser(['serve'], { cwd });
    const tab = await openTab(`${dowser.root}/status.html?token=${TOKEN}`);
    await tab.getByText('This server only searches').waitFor();
    await tab.getByText('A crawl that ended').waitFor();
    expect(await tab.getByRole('button', { name: /Pause|Refresh|Add a site/ }).count()).to.equal(0);
    await expectAccessible(tab);
    expect(await dowser.api('refresh', {})).to.include({ code: 409 });

    // Another port is the same site to a browser, so the cookie is sent.
    const form = `<form method="post" action="${dowser.root}/actions/remove"><button name="url" value="${site.host}">Go</button></form>`;
    await tab.goto((await serveSite({ '/': form })).url());
    await tab.getByRole('button').click();
    await tab.getByText('Nothing was changed').waitFor();
    expect(await dowser.found('bird')).to.have.length(10);
    expect(await dowser.api('remove', { url: site.url('/auk') })).to.include({ outcome: 'removed' });
    expect(await dowser.found('auk')).to.eql([]);
  });
});
