import { expect } from 'chai';
import { Indexer } from '#dist/indexer/index.js';
import { appendToLog } from '../support/pageLog.js';
import { memoryFolder, page } from '../support/searching.js';
import { OFFICE_PAGES, OFFICE_SETTINGS } from './office.js';
import { closeApps, lanternPages, linkNamed, serveApp, textsOf } from './serving.js';

describe('what the search page shows of results', () => {
  let app;
  const search = (more = '') => app.page(`/searchPage.html?q=lantern${more}`);
  const follow = (root, name) => app.page(linkNamed(root, name).getAttribute('href'));
  const titles = (document) => textsOf(document, '.result h2');
  const resultNamed = (document, title) => linkNamed(document, title).closest('.result');
  before(async () => (app = await serveApp(OFFICE_PAGES, {}, { settings: OFFICE_SETTINGS })));
  after(closeApps);

  it("has each one's type, site name, date and label", async () => {
    const document = await search();
    expect(textsOf(resultNamed(document, 'Fire'), '.type, .host, time')).to.eql(['PDF', 'Intranet', '9 Mar 2024']);
    expect(textsOf(resultNamed(document, 'An evening'), '.badge')).to.eql(['News']);
  });

  it('links to other versions, and opens the pages that a result stands for', async () => {
    const result = resultNamed(await search(), 'Setup');
    expect(result.querySelector('.versions a').href).to.equal('http://docs.example/1.0/setup');
    const opened = await follow(result, '+1 similar page');
    expect(titles(opened)).to.eql(['Setup', 'Setup']);
    expect(titles(await follow(opened, 'Back to all results'))).to.have.length(4);
  });

  it('offers each filter that would narrow them, with counts', async () => {
    const document = await search();
    const menus = ['All sites', 'All types', 'Any time', 'All labels', 'Best match'];
    expect(textsOf(document, '.filter summary')).to.eql(menus);
    expect(textsOf(document, '.filter a')).to.include.members(['Intranet 3', 'PDF 1', '2023 1', 'News 2']);
    expect(titles(await follow(document, 'PDF'))).to.eql(['Fire safety']);
    expect(titles(await follow(document, 'News'))).to.have.members(['The first lantern', 'An evening walk']);
    const ofYear = await follow(document, '2023');
    expect([titles(ofYear), textsOf(ofYear, '.active summary')]).to.eql([['The first lantern'], ['2023']]);
    expect(titles(await follow(ofYear, '2025'))).to.eql(['An evening walk']);
  });

  it('sorts by date', async () => {
    const sorted = await follow(await search(), 'Newest first');
    expect(titles(sorted)).to.eql(['An evening walk', 'Fire safety', 'The first lantern', 'Setup']);
  });

  it("filters by the owner's fields", async () => {
    const data = memoryFolder();
    const teams = ['Sales', 'Support'].map((team) =>
      page(team, `<title>${team}</title><p class=team>${team}<p>lantern`),
    );
    await appendToLog(data, teams);
    await new Indexer(data, { keep: [], drop: [], fields: { team: { selector: '.team' } } }).update();
    const other = await serveApp([], {}, { data });
    const document = await other.page('/searchPage.html?q=lantern&field.team=sales');
    expect(titles(document)).to.eql(['Sales']);
    expect(textsOf(document, '.filter.active a')).to.eql(['Any team', 'Sales 1', 'Support 1']);
  });

  it('has no menu where there is nothing to choose', async () => {
    const plain = await serveApp(lanternPages(3));
    expect(textsOf(await plain.page('/searchPage.html?q=lantern'), '.filter')).to.eql([]);
  });
});
