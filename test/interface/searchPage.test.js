import { expect } from 'chai';
import { MANUAL_URL } from '#dist/common/index.js';
import { indexEntries, memoryFolder, page } from '../support/searching.js';
import { article, ask, closeApps, lanternPages, linkNamed, serveApp, textsOf } from './serving.js';

const follow = async (link) => (await ask(link.href)).document;
const titles = (document) => textsOf(document, '.result h2');

describe('the search page', () => {
  afterEach(closeApps);

  it('is where / leads, with the query', async () => {
    const app = await serveApp(lanternPages(1));
    expect((await app.get('/?q=a+b')).headers.location).to.equal('/searchPage.html?q=a+b');
  });

  it('says what to run with no index, and then picks up each new one', async () => {
    const app = await serveApp([], { hints: { firstIndex: ['make <it>'], ownSite: '' } });
    expect(textsOf(await app.page('/searchPage.html?q=lantern'), 'pre')).to.eql(['make <it>']);
    await indexEntries(app.data, lanternPages(1));
    expect(titles(await app.page('/searchPage.html?q=lantern'))).to.eql(['Lamp 0']);
    await indexEntries(app.data, lanternPages(2));
    expect(titles(await app.page('/searchPage.html?q=lantern'))).to.have.length(2);
  });

  it('pages through every result once, and leads back from past the end', async () => {
    const app = await serveApp(lanternPages(23));
    let document = await app.page('/searchPage.html?q=lantern');
    expect(textsOf(document, '.tally')[0]).to.match(/^23 results in [\d,]+ ms$/);
    const seen = titles(document);
    while (linkNamed(document, 'Next')) seen.push(...titles((document = await follow(linkNamed(document, 'Next')))));
    expect(seen).to.have.members(Array.from({ length: 23 }, (_, at) => `Lamp ${at}`));
    expect(textsOf(document, '[aria-current=page]')).to.eql(['3']);
    const past = await app.page('/searchPage.html?q=lantern&page=9');
    expect(titles(await follow(linkNamed(past, 'Go back')))).to.have.length(10);
  });

  it('shows markup in a snippet as text, and marks only the words', async () => {
    const body = 'Use <code>&lt;h1&gt;Hi&lt;/h1&gt;</code> to mark it. Guitar &amp; amp.';
    const app = await serveApp([page('a', article('Notes', body))]);
    const document = await app.page('/searchPage.html?q=mark+amp');
    expect(textsOf(document, '.snippet')).to.eql(['Use <h1>Hi</h1> to mark it. Guitar & amp.']);
    expect(textsOf(document, '.snippet *')).to.eql(['mark', 'amp']);
  });

  it('says that it read a hyphen as an option, and links to the exclusion', async () => {
    const app = await serveApp([page('a', article('Tool', 'Run java -version')), page('b', article('Isle', 'Java'))]);
    const document = await app.page('/searchPage.html?q=java+-version');
    expect(titles(document)).to.eql(['Tool']);
    expect(textsOf(document, '.note').join()).to.include('“-version”');
    expect(titles(await follow(linkNamed(document, 'java -"version"')))).to.eql(['Isle']);
  });

  it('gives a query and its filters back as text', async () => {
    const app = await serveApp(lanternPages(1));
    const q = `"><img src=x onerror=alert(1)></title>'`;
    for (const more of ['', '&page=0', `&site=${encodeURIComponent(`s.test/${q}`)}`]) {
      const document = await app.page(`/searchPage.html?q=${encodeURIComponent(q)}${more}`);
      expect(document.querySelector('[name=q]').value).to.equal(q);
      expect(document.querySelector('[onerror]')).to.equal(null);
    }
  });

  it('names a correction, and can search for the words as typed', async () => {
    const app = await serveApp(lanternPages(3));
    const document = await app.page('/searchPage.html?q=lantren');
    expect(textsOf(document, '.spelling a')).to.eql(['lantern', 'lantren']);
    expect(titles(document)).to.have.length(3);
    expect(textsOf(await follow(linkNamed(document, 'lantren')), '.message h2')).to.eql(['No page matches lantren']);
  });

  it('offers the respelling of a phrase', async () => {
    const app = await serveApp(lanternPages(3));
    const document = await app.page('/searchPage.html?q="a+lantren"');
    expect(textsOf(document, '.spelling')).to.eql(['Did you mean "a lantern"?']);
  });

  it('links to the section that matches', async () => {
    const filler = '<p>Nothing of interest is said in this paragraph.</p>'.repeat(20);
    const app = await serveApp([
      page('a', `<title>Guide</title>${filler}<h2 id="wick">Wicks</h2><p>Trim the lantern.`),
    ]);
    const link = (await app.page('/searchPage.html?q=lantern')).querySelector('.section a');
    expect([link.textContent, link.href]).to.eql(['Wicks', 'http://s.test/a#wick']);
  });

  it('filters by site and by language, and back', async () => {
    const german = page('http://de.example/', '<html lang="de"><title>Laterne</title><p>Das ist eine lantern.');
    const app = await serveApp([...lanternPages(2), german]);
    const all = await app.page('/searchPage.html?q=lantern');
    for (const [choice, undo] of [
      ['de.example', 'All sites'],
      ['German', 'All languages'],
    ]) {
      const filtered = await follow(linkNamed(all, choice));
      expect(titles(filtered)).to.eql(['Laterne']);
      expect(titles(await follow(linkNamed(filtered, undo)))).to.have.length(3);
    }
  });

  it('groups many hosts, each with a link to the rest of its results', async () => {
    const others = Array.from({ length: 21 }, (_, at) => page(`http://h${at}.example/`, article(`Host ${at}`)));
    const app = await serveApp([...lanternPages(3), ...others]);
    const grouped = await app.page('/searchPage.html?q=lantern');
    expect(titles(grouped)).to.have.length(1);
    expect(titles(await follow(linkNamed(grouped, '+2 more from this host')))).to.have.length(3);
    expect(titles(await follow(linkNamed(grouped, 'Ungroup')))).to.have.length(3);
  });

  it('draws parts that add up to the score', async () => {
    const app = await serveApp(lanternPages(3));
    const why = (await app.page('/searchPage.html?q=lantern+model&explain=true')).querySelector('.why[open]');
    const [{ score }] = (await app.get('/api/search?q=lantern+model')).json.results;
    const sum = (values) => values.reduce((total, value) => total + parseFloat(value), 0);
    expect(textsOf(why, 'th')).to.include.members(['“lantern”', '“model”', 'PageRank']);
    expect(sum(textsOf(why, '.points'))).to.be.closeTo(score, 0.03);
    expect(sum([...why.querySelectorAll('rect[x]')].map((bar) => bar.getAttribute('width')))).to.be.closeTo(100, 1);
  });

  it('sets Arabic right to left, also when it starts with a Latin word', async () => {
    const app = await serveApp([page('ar', '<title>APT أدوات إدارة الحزم</title><p>APT هي أداة لإدارة الحزم')]);
    const document = await app.page('/searchPage.html?q=apt');
    expect([...document.querySelectorAll('.mirrored [lang]')].map(({ dir }) => dir)).to.eql(['rtl', 'rtl']);
  });

  it("points the manual's results at this server, and says how to search another site", async () => {
    const data = memoryFolder();
    await indexEntries(data.manual(), [page(`${MANUAL_URL}index.html`, article('Dowser'))]);
    const app = await serveApp([], { basePath: '/find' }, { data });
    const document = await app.page('/find/searchPage.html?q=dowser');
    const [{ url }] = (await app.get('/find/api/search?q=dowser')).json.results;
    expect(url).to.equal(`${app.url}/find/manual/index.html`);
    expect(linkNamed(document.querySelector('.result'), 'Dowser').href).to.equal(url);
    expect(textsOf(document, '.note code')).to.eql(['dowser start https://example.org']);
    for (const link of [url, linkNamed(document, 'Cached').href]) expect((await ask(link)).status, link).to.equal(200);
  });

  it("leaves alone a user's own site that has the manual's address", async () => {
    const app = await serveApp([page(`${MANUAL_URL}index.html`, article('Apache'))]);
    expect((await app.get('/api/search?q=apache')).json.results[0].url).to.equal(`${MANUAL_URL}index.html`);
  });

  it('serves nothing from outside the manual', async () => {
    const app = await serveApp([]);
    expect((await app.get('/manual/')).status).to.equal(200);
    for (const name of ['..%2Finterface%2Fstatic%2Fstyles%2Fbase.css', '..%5Cx.html', 'absent.html', '%00.html'])
      expect((await app.get(`/manual/${name}`)).status, name).to.equal(404);
  });

  it("carries the owner's name and logo, and describes itself to browsers", async () => {
    const logo = { type: 'image/png', bytes: Buffer.from('picture') };
    const app = await serveApp(lanternPages(1), { name: 'R&D <docs>', logo });
    const document = await app.page('/searchPage.html');
    expect(textsOf(document, '.brand')).to.eql(['R&D <docs>']);
    expect((await ask(document.querySelector('.brand img').src)).text).to.equal('picture');
    const description = await follow(document.querySelector('link[rel=search]'));
    expect(textsOf(description, 'ShortName')).to.eql(['R&D <docs>']);
    const filled = (type) =>
      description.querySelector(`Url[type="${type}"]`).getAttribute('template').replace('{searchTerms}', 'lant');
    expect((await ask(filled('text/html'))).document.querySelector('[name=q]').value).to.equal('lant');
    expect((await ask(filled('application/x-suggestions+json'))).json).to.eql(['lant', ['lantern']]);
  });

  it('lets assets be cached, and gives them a new address when the branding changes', async () => {
    const sheetOf = async (app) =>
      (await app.page('/help.html')).querySelector('link[rel=stylesheet]').getAttribute('href');
    const [plain, red] = [await serveApp([]), await serveApp([], { accent: '#a00' })];
    expect(await sheetOf(red)).not.to.equal(await sheetOf(plain));
    const sheet = await red.get(await sheetOf(red));
    expect(sheet.text).to.include('--accent-light: #aa0000');
    expect(sheet.headers['cache-control']).to.include('immutable');
    const { etag } = (await red.get('/widget.js')).headers;
    expect((await red.get('/widget.js', { 'if-none-match': etag })).status).to.equal(304);
  });
});
