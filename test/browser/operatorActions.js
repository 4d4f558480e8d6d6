import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { dowserJson } from '../support/cli.js';
import { operatedDowser, serveAviary, TOKEN } from '../support/operatedDowser.js';
import { page, serveSite } from '../support/sites.js';
import { expectAccessible, openTab, overflows } from './browser.js';

const SETTINGS = '// Mine.\n{ synonyms: ["heron, egret"], }\n';

/** Each of the operator's actions, against the real `start`. With the variable SCREENSHOTS, that folder gets each screen. */
export async function operateFromTheBrowser({ env, behindTls, colorScheme, width }) {
  const site = await serveAviary();
  const dowser = await operatedDowser(['start', site.url(), '--analytics'], { settings: SETTINGS, env, behindTls });
  const { until, finds, found, api } = dowser;
  const tab = await openTab(`${dowser.root}/status.html?token=${TOKEN}`, {
    colorScheme,
    viewport: { width, height: 900 },
    ignoreHTTPSErrors: true,
  });
  tab.setDefaultTimeout(60_000);
  const press = (name) => tab.getByRole('button', { name, exact: true }).first().click();
  const follow = (name) => tab.getByRole('link', { name, exact: true }).first().click();
  const sees = (text) => tab.getByText(text).first().waitFor();
  const inspect = async (name) => {
    await tab.waitForLoadState();
    await expectAccessible(tab);
    expect(await overflows(tab), name).to.equal(false);
    if (process.env.SCREENSHOTS)
      await tab.screenshot({
        path: join(process.env.SCREENSHOTS, `${name}-${colorScheme}-${width}.png`),
        fullPage: true,
      });
  };
  const lookUp = async (url) => {
    await tab.getByLabel('What became of a URL?').fill(url);
    await press('Look up');
    await tab.waitForURL((address) => address.searchParams.get('url') === url);
  };
  const download = async (name) => {
    const [file] = await Promise.all([tab.waitForEvent('download'), follow(name)]);
    return file.path();
  };
  /** Does something that leads to a round, and waits for the end of that. */
  const round = async (act) => {
    const before = Date.now();
    await act();
    await until(async () => (await api('status')).lastRound?.startedAt > before);
  };
  await until(() => dowser.command.stderr.includes('Ready'));

  // Counts, their lists, and broken links.
  await sees('A crawl that ended');
  await tab.getByRole('row', { name: 'gone' }).getByRole('link', { name: '2' }).click();
  await sees(site.url('/dodo'));
  await inspect('urls');
  await follow('The pages that link to them');
  await sees(`it redirects to ${site.url('/moa')}`);
  await inspect('broken');
  expect(readFileSync(await download('Save as CSV'), 'utf8')).to.include(
    `"${site.url('/dodo')}","HTTP 404","${site.url()}","'=1+1"`,
  );

  // A site that is added during a pause waits for its end.
  const other = await serveSite({ '/': page('otter') });
  await follow('Status');
  await press('Pause');
  await tab.getByLabel('Address of a site').fill('ftp://files');
  await press('Add a site');
  await sees('is not a web address');
  await inspect('refused');
  await follow('Go back');
  await tab.getByLabel('Address of a site').fill(other.url());
  await press('Add a site');
  await sees('When you resume');
  expect(other.requests).to.eql([]);
  await round(() => press('Resume'));
  await finds('otter');

  // One URL is refreshed, removed and let back in.
  site.routes['/auk'] = page('auk is a razorbill');
  site.forget();
  await lookUp(site.url('/auk'));
  await round(() => press('Refresh this URL'));
  await finds('razorbill');
  expect(site.paths()).to.eql(['/auk']);
  await press('Remove this page');
  await sees('It is removed');
  await finds('razorbill', 0);
  await round(() => press(`Undo the removal of ${site.url('/auk')}`));
  await finds('razorbill');

  // A refresh holds back, until the operator accepts.
  for (const path of Object.keys(site.routes).slice(1, 11)) site.routes[path] = { status: 404 };
  await round(() => press('Refresh everything'));
  await sees(`A refresh held back on ${site.host}`);
  await sees(site.url('/bittern'));
  await inspect('status');
  await follow('All the pages concerned');
  await sees('10 URLs');
  expect(await found('bittern')).to.have.length(1);
  await follow('Status');
  await round(() => press('Accept all that was held back'));
  await finds('bittern', 0);
  await tab.getByText('A refresh held back').waitFor({ state: 'detached' });

  // What people miss leads to a synonym, a pin and a judged query.
  for (const query of ['weasel', 'bird', 'aviary']) await tab.goto(`${dowser.root}/searchPage.html?q=${query}`);
  await tab.locator('.result h2 a').click();
  await until(async () => (await api('queries')).unopened.length === 1);
  const fromRow = async (list, name) => {
    await tab.goto(`${dowser.root}/queries.html`);
    if (name.startsWith('Synonym')) await inspect('queries');
    await tab.locator(list).getByRole('link', { name }).click();
  };
  await fromRow('#empty', 'Synonym: weasel');
  await tab.getByLabel('Words, with commas').fill(`${await tab.getByLabel('Words, with commas').inputValue()}otter`);
  await press('Add synonyms');
  await sees('Saved.');
  expect(await found('weasel')).to.eql([other.url()]);
  await fromRow('#unopened', 'Pin: bird');
  await tab.getByLabel('Page', { exact: true }).fill(site.url());
  await press('Pin');
  await sees('Saved.');
  expect((await found('bird'))[0]).to.equal(site.url());
  await fromRow('#common', 'Judge: bird');
  await tab.getByLabel('Right page').fill(site.url());
  await press('Save');
  await sees('Saved.');
  await inspect('tuning');
  expect(await dowserJson(['eval', await download('Save judged.jsonl')], { cwd: dowser.cwd, env })).to.include({
    queries: 1,
    mrr: 1,
  });
  await press('Delete weasel, otter');
  await press(`Delete ${site.url()} for bird`);
  await until(async () => !(await found('bird')).includes(site.url()));
  expect(await found('weasel')).to.eql([]);
  expect(readFileSync(dowser.settingsFile, 'utf8')).to.equal(SETTINGS);

  // The settings file is followed.
  await follow('Status');
  writeFileSync(dowser.settingsFile, '{ synonyms: ["stoat, otter"], name: "Birds" }');
  await sees('take effect when Dowser is started again: name');
  await finds('stoat');
  writeFileSync(dowser.settingsFile, '{ synonyms: ');
  await sees('The last good settings stay in force');
  expect(await found('stoat')).to.have.length(1);

  expect(tab.troubles.filter((trouble) => !trouble.includes('status of 400'))).to.eql([]);
  expect((await dowser.stop()).code).to.equal(0);
}
