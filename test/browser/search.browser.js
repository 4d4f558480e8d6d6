import { expect } from 'chai';
import { article, lanternPages, READER_TOKEN, serveApp, TOKEN } from '../interface/serving.js';
import { indexEntries, page } from '../support/searching.js';
import { serveSite } from '../support/sites.js';
import { focusedText, openTab } from './browser.js';

const titles = (tab) => tab.locator('.result h2').allInnerTexts();

describe('searching in a browser', () => {
  it('completes a word and searches, with nothing from another origin', async () => {
    const app = await serveApp(lanternPages(12));
    const tab = await openTab(app.url);
    await tab.getByRole('combobox').pressSequentially('lant');
    await tab.getByRole('option', { name: 'lantern', exact: true }).click();
    await tab.waitForURL('**/searchPage.html?q=lantern');
    expect(await titles(tab)).to.have.length(10);
    expect([[...tab.origins], tab.troubles]).to.eql([[app.url], []]);
  });

  it('needs only the keyboard', async () => {
    const site = await serveSite({ '*': article('Arrived') });
    const app = await serveApp(['a', 'b'].map((name) => page(site.url(`/${name}`), article(`Lantern ${name}`))));
    const tab = await openTab(app.url);
    const press = async (...keys) => {
      for (const key of keys) await tab.keyboard.press(key);
      return focusedText(tab);
    };
    await tab.locator('input:focus').waitFor();
    await tab.keyboard.type('lan');
    await tab.getByRole('option', { name: 'lantern', exact: true }).waitFor();
    expect(await press('Escape')).to.equal('lan');
    expect(await tab.getByRole('option').count()).to.equal(0);
    await tab.keyboard.type('t');
    await tab.getByRole('option', { name: 'lantern', exact: true }).waitFor();
    await press('ArrowDown');
    await tab.keyboard.press('Enter');
    await tab.waitForURL('**/searchPage.html?q=lantern');
    const [first, second] = await titles(tab);
    expect(await press('j')).to.equal(first);
    expect(await press('ArrowDown', 'ArrowDown')).to.equal(second);
    expect(await press('k', 'ArrowUp')).to.equal('lantern');
    expect(await press('ArrowDown', '/')).to.equal('lantern');
    expect(await press('j', 'k', '/')).to.equal('jk/');
    await press('Escape', 'ArrowDown');
    await tab.keyboard.press('Enter');
    await tab.waitForURL(site.url(`/${first.at(-1)}`));
    expect(site.requests[0].headers).not.to.have.property('referer');
  });

  it('searches, pages, filters and explains with JavaScript off', async () => {
    const app = await serveApp([...lanternPages(12), page('http://other.example/', article('Other lantern'))]);
    const tab = await openTab(app.url, { javaScriptEnabled: false });
    await tab.getByRole('searchbox').fill('lantern');
    await tab.keyboard.press('Enter');
    await tab.getByRole('link', { name: 'Next' }).click();
    await tab.waitForURL(/page=2/);
    expect(await titles(tab)).to.have.length(3);
    await tab.locator('summary', { hasText: 'All sites' }).click();
    await tab.getByRole('link', { name: 'other.example' }).click();
    await tab.waitForURL(/site=other/);
    expect(await titles(tab)).to.eql(['Other lantern']);
    await tab.getByText('Why this result').click();
    expect(await tab.getByRole('rowheader', { name: 'PageRank' }).isVisible()).to.equal(true);
  });

  it('shows the results by itself when the first index arrives', async () => {
    const app = await serveApp([]);
    const tab = await openTab(`${app.url}/searchPage.html?q=lantern`);
    await tab.getByText('There is no index yet').waitFor();
    await indexEntries(app.data, lanternPages(1));
    await tab.getByRole('link', { name: 'Lamp 0' }).waitFor();
  });

  it('asks for a token, and goes on to the search that was wanted', async () => {
    const app = await serveApp(lanternPages(1), { requireToken: true, basePath: '/find' });
    const tab = await openTab(`${app.url}/find/searchPage.html?q=lantern`);
    for (const [token, outcome] of [
      ['mistaken', 'That token is wrong'],
      [READER_TOKEN, 'Cached'],
    ]) {
      await tab.getByLabel('Token').fill(token);
      await tab.keyboard.press('Enter');
      await tab.getByText(outcome).waitFor();
    }
    await tab.getByText('Cached').click();
    await tab.getByText('Back to the results').click();
    await tab.getByRole('link', { name: 'Lamp 0' }).waitFor();
  });

  it('keeps the status page live, with no token left in its address', async () => {
    const app = await serveApp(lanternPages(1));
    const tab = await openTab(`${app.url}/status.html?token=${TOKEN}`);
    expect(tab.url()).to.equal(`${app.url}/status.html`);
    await tab.getByLabel('What became of a URL?').fill('half typed');
    await indexEntries(app.data, lanternPages(7));
    await tab.locator('.tiles .card', { hasText: 'Indexed pages' }).getByText('7', { exact: true }).waitFor();
    expect([await focusedText(tab), tab.troubles]).to.eql(['half typed', []]);
    await app.close();
    await tab.getByText('The server does not answer').waitFor();
  });
});
