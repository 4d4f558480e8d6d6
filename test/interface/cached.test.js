import { expect } from 'chai';
import { appendToLog } from '../support/pageLog.js';
import { memoryFolder, page } from '../support/searching.js';
import { serveSite } from '../support/sites.js';
import { FolderPages } from '#dist/scripts/app/FolderPages.js';
import { hostileMarkup } from './hostile.js';
import { article, closeApps, lanternPages, linkNamed, serveApp, textsOf } from './serving.js';

const cached = (name, q = '') => `/cached.html?${new URLSearchParams({ url: `http://s.test/${name}`, q })}`;
const table = (rows) => `<title>Table</title><table>${'<tr><td><b>cell</b><td>lantern'.repeat(rows)}</table>`;

describe('cached copies', () => {
  afterEach(closeApps);

  it('mark the query as the index reads it: by stem, by synonym and across tags', async () => {
    const synonyms = [['lantern', 'lamp']];
    const body = 'Lanterns and a lamp. <b>Oil</b>\nwick, but no wick alone.<p>oil<p>wick';
    const app = await serveApp([page('a', article('A', body))], { synonyms }, { settings: { synonyms } });
    const document = await app.page(cached('a', 'lantern "oil wick"'));
    expect(textsOf(document, '.copy mark')).to.eql(['Lanterns', 'lamp', 'Oil', 'wick']);
    expect(textsOf(document, '#match')).to.eql(['Lanterns']);
    expect(textsOf(document, '.copy p')[0]).to.equal('Lanterns and a lamp. Oil wick, but no wick alone.');
  });

  it('keep nothing that runs, loads or submits, and are sandboxed', async () => {
    const remote = await serveSite({});
    const app = await serveApp([page('a', hostileMarkup(remote.origin))]);
    const { document, headers } = await app.get(cached('a', 'lantern'));
    const elements = [...document.querySelectorAll('.copy *')];
    expect([...new Set(elements.map(({ localName }) => localName))]).to.have.members(['p', 'a', 'div', 'mark']);
    expect([...new Set(elements.flatMap((element) => element.getAttributeNames()))]).to.have.members(['href', 'id']);
    expect([...document.querySelectorAll('.copy [href]')].map(({ href }) => href)).to.eql([remote.url('/next')]);
    expect(textsOf(document, '.copy')[0]).to.include('[A lamp]').and.not.include('fetch(');
    expect(headers['content-security-policy']).to.match(/^sandbox; default-src 'none'/);
    expect(remote.requests).to.eql([]);
  });

  it('show the text of a document that is not HTML', async () => {
    const entry = page('a', article('A', 'A &lt;b>lantern<p>Wick'));
    const app = await serveApp([{ ...entry, header: { ...entry.header, type: 'other' }, raw: Buffer.from('\0bytes') }]);
    expect(textsOf(await app.page(cached('a')), '.copy p')).to.eql(['A <b>lantern', 'Wick']);
  });

  it('keep links to their own parts working', async () => {
    const app = await serveApp([page('a', '<title>A</title><p><a href="#end">Down</a><section id="end">The end')]);
    const document = await app.page(cached('a'));
    expect(textsOf(document, linkNamed(document, 'Down').getAttribute('href'))).to.eql(['The end']);
  });

  it('are decoded as the crawler decoded them, and keep their direction', async () => {
    const hebrew = Buffer.from('<html dir="rtl"><title>A</title><p>\xf9\xec\xe5\xed', 'latin1');
    const app = await serveApp([page('a', hebrew, { encoding: 'windows-1255' })]);
    expect(textsOf(await app.page(cached('a')), '.copy[dir=rtl]')).to.eql(['שלום']);
  });

  it('are neither offered nor given for noarchive', async () => {
    const app = await serveApp([page('a', article('A', 'lantern'), { noarchive: true })]);
    expect(textsOf(await app.page('/searchPage.html?q=lantern'), '.extras a')).to.eql([]);
    expect((await app.get(cached('a'))).status).to.equal(403);
  });

  it('never show another page that has taken the place in a new log', async () => {
    const other = memoryFolder();
    await appendToLog(other, [page('secret', article('Secret'))]);
    const app = await serveApp([page('a', article('A'))], {}, { replace: () => ({ pages: new FolderPages(other) }) });
    expect((await app.get(cached('a'))).status).to.equal(404);
  });

  it('are refused past the limits of size and time', async () => {
    const large = await serveApp([page('big', table(100)), ...lanternPages(1)], { maxCachedSize: 0.002 });
    const refusal = await large.get(cached('big'));
    expect([refusal.status, textsOf(refusal.document, 'main p')[0]]).to.eql([
      422,
      'That page is larger than 0.002 MiB. Open the page itself instead.',
    ]);
    expect((await large.get(cached('lamp/0'))).status).to.equal(200);
    const slow = await serveApp([page('big', table(100))], { cachedTimeout: 0.001 });
    for (let attempt = 0; attempt < 2; attempt++)
      expect((await slow.get(cached('big'))).text).to.include('takes more than 0.001 s');
  });

  it('are refused when too many are waiting', async () => {
    const app = await serveApp(lanternPages(1));
    const burst = await Promise.all(Array.from({ length: 20 }, () => app.get(cached('lamp/0'))));
    expect([...new Set(burst.map(({ status }) => status))]).to.have.members([200, 503]);
  });

  it('do not hold up searches while a large one is built', async () => {
    const app = await serveApp([page('big', table(3000))]);
    let copy;
    const building = app.get(cached('big', 'lantern')).then((response) => (copy = response));
    let searches = 0;
    for (; !copy; searches++) expect((await app.get('/api/search?q=table&size=1')).status).to.equal(200);
    await building;
    expect(copy.status).to.equal(200);
    expect(searches).to.be.above(3);
  });
});
