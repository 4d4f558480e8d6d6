import { expect } from 'chai';
import { article, serveApp } from '../interface/serving.js';
import { page } from '../support/searching.js';
import { serveSite } from '../support/sites.js';
import { expectAccessible, openTab, overflows } from './browser.js';

const TITLE = 'Lantern <img src=x onerror=alert(1)>';

/** The owner's site, on an origin of its own, with the one script tag. */
async function siteWithWidget({ isAllowed = true, attributes = '' } = {}) {
  const site = await serveSite({ '*': article('Arrived') });
  const pages = [
    page(site.url('/lantern'), article(TITLE.replace('<', '&lt;'), 'Light the &lt;b&gt;lantern&lt;/b&gt;.')),
    page('http://other.example/', article('Elsewhere', 'Another lantern.')),
  ];
  const app = await serveApp(pages, { allowOrigin: isAllowed ? [site.origin] : [], basePath: '/find' });
  const policy = `default-src 'self' ${app.url}`;
  site.routes['/'] = {
    headers: { 'content-security-policy': policy },
    body: `<!doctype html><html lang="en"><title>Home</title><header id="top"></header>
      <main><h1>Home</h1><script src="${app.url}/find/widget.js" async ${attributes}></script></main>`,
  };
  return { site, app, tab: await openTab(site.url()) };
}

describe('the widget', () => {
  it('shows results for a half-typed word as text, and opens one by keyboard', async () => {
    const { site, tab } = await siteWithWidget();
    await tab.locator('main').getByRole('combobox').fill('lante');
    await tab.getByRole('option', { name: 'See all results' }).waitFor();
    expect(await tab.locator('.title').allInnerTexts()).to.eql([TITLE, 'Elsewhere']);
    expect(await tab.locator('.snippet').first().innerText()).to.equal('Light the <b>lantern</b>.');
    expect(await tab.locator('.snippet mark').allInnerTexts()).to.eql(['lantern', 'lantern']);
    expect(tab.troubles).to.eql([]);
    await tab.keyboard.press('ArrowDown');
    await expectAccessible(tab);
    await tab.keyboard.press('Enter');
    await tab.waitForURL(site.url('/lantern'));
  });

  it('keeps to one site, in the place that is named, and says when nothing matches', async () => {
    const { tab } = await siteWithWidget({ attributes: 'data-site="other.example" data-target="#top"' });
    const box = tab.locator('#top').getByRole('combobox');
    await box.fill('qqqq');
    await tab.getByText('No page matches').waitFor();
    await box.fill('lantern');
    await tab.getByRole('option', { name: 'See all results' }).click();
    await tab.waitForURL('**/find/searchPage.html?q=lantern&site=other.example');
    expect(await tab.locator('.result h2').allInnerTexts()).to.eql(['Elsewhere']);
  });

  it('keeps its results on the screen from the right end of a header', async () => {
    const { tab } = await siteWithWidget();
    await tab
      .locator('dowser-search')
      .evaluate(({ style }) => Object.assign(style, { float: 'right', width: '150px' }));
    await tab.getByRole('combobox').fill('lantern');
    await tab.getByRole('option').first().waitFor();
    expect(await overflows(tab)).to.equal(false);
  });

  it("is light or dark as the site is, not as the visitor's system is", async () => {
    const { tab } = await siteWithWidget();
    const box = tab.getByRole('combobox');
    const background = () => box.evaluate((input) => getComputedStyle(input).backgroundColor);
    await tab.emulateMedia({ colorScheme: 'dark' });
    expect(await background()).to.equal('rgb(255, 255, 255)');
    await tab.evaluate(() => (document.body.style.color = 'oklch(0.95 0 0)'));
    await box.focus();
    expect(await background()).to.equal('rgb(22, 25, 26)');
  });

  it('gets no results on an origin that is not allowed, and still leads to the search page', async () => {
    const { app, tab } = await siteWithWidget({ isAllowed: false });
    await tab.getByRole('combobox').fill('lantern');
    await tab.getByText('Instant results are unavailable').waitFor();
    expect(await tab.getByRole('option').count()).to.equal(0);
    await tab.keyboard.press('Enter');
    await tab.waitForURL(`${app.url}/find/searchPage.html?q=lantern`);
  });
});
