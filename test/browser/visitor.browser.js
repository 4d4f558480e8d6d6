import { expect } from 'chai';
import { article, lanternPages } from '../interface/serving.js';
import { page } from '../support/searching.js';
import { serveSite } from '../support/sites.js';
import { expectAccessible, focusedText, openTab } from './browser.js';
import { DEPLOYMENTS } from './deployments.js';

const open = (url) => openTab(url, { ignoreHTTPSErrors: true });
const titles = (tab) => tab.locator('.result h2').allInnerTexts();
const follow = (tab, name) => Promise.all([tab.waitForEvent('load'), tab.getByRole('link', { name }).first().click()]);

async function choicesOf(tab, menu) {
  await tab.locator('summary', { hasText: menu }).click();
  return (await tab.locator('.filter[open] a').allInnerTexts()).map((text) => text.replace(/\s+/g, ' '));
}

const inLanguage = (language, title) =>
  page(`http://${language}.example/${title}`, `<html lang="${language}"><title>${title}</title><p>lantern ${title}`);
const PAGES = [
  ...lanternPages(14),
  inLanguage('de', 'Laterne'),
  inLanguage('fr', 'Falot'),
  inLanguage('de-at', 'Ampel'),
];

for (const [deployment, serve] of Object.entries(DEPLOYMENTS)) {
  describe(`the search page ${deployment}`, () => {
    it('leads back from a cached copy to the same filter and page', async () => {
      const { root } = await serve(PAGES);
      const tab = await open(`${root}/searchPage.html?q=lantern`);
      await choicesOf(tab, 'All sites');
      await follow(tab, 's.test 14');
      await follow(tab, 'Next');
      const before = [tab.url(), await titles(tab)];
      await follow(tab, 'Cached');
      await follow(tab, 'Back to the results');
      expect([tab.url(), await titles(tab)]).to.eql(before);
      expect(before[1]).to.have.length(4);
    });

    it('opens a cached copy at the passage of the snippet', async () => {
      const filler = '<p>Dull words about nothing.'.repeat(80);
      const html = `<title>Guide</title><nav><a href="#w">Wick trimming</a></nav>${filler}
        <h2 id="w">Wick trimming<a href="#w">¶</a></h2><p>Cut it straight.${filler}`;
      const tab = await open(`${(await serve([page('guide', html)])).root}/searchPage.html?q=wick`);
      await follow(tab, 'Cached');
      const { y } = await tab.getByText('Cut it straight').boundingBox();
      expect(y).to.be.within(0, tab.viewportSize().height);
    });

    it('still offers the other languages and sites when one is chosen', async () => {
      const { root } = await serve(PAGES);
      const tab = await open(`${root}/searchPage.html?q=lantern&lang=de`);
      expect(await choicesOf(tab, 'German')).to.eql(['All languages', 'English 14', 'German 2', 'French 1']);
      await tab.goto(`${root}/searchPage.html?q=lantern&site=fr.example`);
      expect(await choicesOf(tab, 'fr.example')).to.include('s.test 14');
    });

    it('shows a filter that outlasts an empty query, and lets it be removed', async () => {
      const tab = await open(`${(await serve(PAGES)).root}/searchPage.html?q=lantern&lang=fr`);
      await tab.getByRole('combobox').fill('');
      await Promise.all([tab.waitForEvent('load'), tab.keyboard.press('Enter')]);
      await expectAccessible(tab);
      await follow(tab, 'Remove the filter French');
      await tab.getByRole('combobox').fill('lantern');
      await tab.keyboard.press('Enter');
      await tab.getByText('17 results').waitFor();
    });

    it('finds pages that name no region by a tag that names one', async () => {
      const tab = await open(`${(await serve(PAGES)).root}/searchPage.html?q=lantern+lang:de-de`);
      expect(await titles(tab)).to.eql(['Laterne']);
    });

    it('selects the first result with the down arrow, and keeps the query when k is pressed there', async () => {
      const tab = await open(`${(await serve(PAGES)).root}/searchPage.html?q=lantern`);
      const [first] = await titles(tab);
      for (const key of ['ArrowDown', 'k', 'k']) {
        await tab.keyboard.press(key);
        expect(await focusedText(tab)).to.equal(first);
      }
      expect(await tab.getByRole('combobox').inputValue()).to.equal('lantern');
    });

    it('says that results are still coming in a first crawl, but not in a refresh', async () => {
      for (const [pagesAtStart, notes] of [
        [0, 1],
        [16, 0],
      ]) {
        const crawl = { running: true, progress: { pages: 17 }, statuses: {}, history: [{ pages: pagesAtStart }] };
        const replace = () => ({ reports: { status: async () => ({ crawl }) } });
        const tab = await open(`${(await serve(PAGES, {}, { replace })).root}/searchPage.html?q=lantern`);
        expect(await tab.getByText('more results are coming').count()).to.equal(notes);
      }
    });

    it('says where the results end before the matches do', async () => {
      const tab = await open(`${(await serve(lanternPages(1005))).root}/searchPage.html?q=lantern&page=99`);
      const note = tab.getByText('Only the first 1,000 results are shown');
      expect(await note.count()).to.equal(0);
      await follow(tab, 'Next');
      expect(await note.count()).to.equal(1);
    });

    it('tells a visitor what this search is, and leads back', async () => {
      const url = `${(await serve(PAGES, { name: 'Acme Find' })).root}/searchPage.html?q=lantern&page=2`;
      const tab = await open(url);
      await follow(tab, 'About Dowser');
      const text = await tab.locator('main').innerText();
      expect(text)
        .to.match(/Acme Find searches .* 17 pages/)
        .and.not.to.match(/localhost|npm|manual/);
      await follow(tab, 'Back to the results');
      expect(tab.url()).to.equal(url);
    });
  });

  describe(`the widget ${deployment}`, () => {
    async function widget() {
      const site = await serveSite({});
      const pages = [page('a', article('Tutorial')), page('b', article('Auto')), page('c', article('Auto mode'))];
      const app = await serve(pages, { allowOrigin: [site.origin] });
      const body = `<!doctype html><title>Home</title><h1>Home</h1><script src="${app.root}/widget.js"></script>`;
      site.routes['/'] = { body };
      const tab = await open(site.url());
      return { app, site, tab, box: tab.getByRole('combobox') };
    }

    it('searches for the completed word on Enter, even before its results show', async () => {
      const { tab, box } = await widget();
      await box.fill('tuto');
      await box.press('Enter');
      await tab.waitForURL('**/searchPage.html?q=tutorial');
      expect(await titles(tab)).to.eql(['Tutorial']);
    });

    it('shows its results again on a click or the down arrow', async () => {
      const { tab, box } = await widget();
      const option = tab.getByRole('option', { name: 'Tutorial' });
      await box.fill('tutorial');
      for (const [close, reopen] of [
        [() => tab.getByRole('heading').click(), () => box.click()],
        [() => box.press('Escape'), () => box.press('ArrowDown')],
        [() => box.press('Escape'), () => box.click()],
      ]) {
        await option.waitFor();
        await close();
        expect(await option.count()).to.equal(0);
        await reopen();
      }
      await option.waitFor();
    });

    it('says that search is unavailable when the server is down, and stays on the page', async () => {
      const { app, site, tab, box } = await widget();
      await box.waitFor();
      await app.close();
      await box.fill('tutorial');
      await tab.getByText('Search is unavailable').waitFor();
      await box.press('Escape');
      await box.press('Enter');
      await tab.getByText('Search is unavailable').waitFor();
      expect(tab.url()).to.equal(site.url());
    });
  });
}
