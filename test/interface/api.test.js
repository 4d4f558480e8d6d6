import Ajv from 'ajv/dist/2020.js';
import { expect } from 'chai';
import { DamagedDataError, DowserError } from '#dist/common/index.js';
import { aliasEntry } from '../support/pageLog.js';
import { page } from '../support/searching.js';
import { aroundSearch, article, bearer, closeApps, lanternPages, serveApp, TOKEN } from './serving.js';

const PAGES = [
  ...lanternPages(12),
  page(
    'guide',
    `<title>Guide</title>${'<p>Some words of no interest.'.repeat(30)}<h2 id="wick">Wicks</h2><p>😀 Trim it.`,
  ),
  page('shy', article('Shy'), { noarchive: true }),
  aliasEntry('http://s.test/old', 'http://s.test/lamp/1'),
];

/** Asks, and fails unless the served OpenAPI document has the parameters and describes the answer. */
async function documented(app, address, status, headers) {
  const contract = (await app.get('/api/openapi.json')).json;
  const resolve = (item) =>
    item?.$ref
      ?.split('/')
      .slice(1)
      .reduce((part, key) => part[key], contract) ?? item;
  const { pathname, searchParams } = new URL(address, app.url);
  const { parameters = [], responses } = contract.paths[pathname].get;
  expect(parameters.map((parameter) => resolve(parameter).name)).to.include.members([...searchParams.keys()]);
  const response = await app.get(address, headers);
  expect(response.status, address).to.equal(status);
  const [type] = response.headers['content-type'].split(';');
  const { schema } = resolve(responses[status]).content[type];
  const validate = new Ajv({ keywords: ['components'] }).compile({ ...schema, components: contract.components });
  const body = type.endsWith('json') ? response.json : response.text;
  expect(validate(body), `${address}: ${JSON.stringify(validate.errors)}`).to.equal(true);
  return body;
}

describe('the API, held to its OpenAPI document', () => {
  afterEach(closeApps);

  it('tells of what it reread or left out of a query', async () => {
    const q = encodeURIComponent('lantern -5 l* la* lan* lant* lante*');
    const { notices } = await documented(await serveApp(PAGES), `/api/search?q=${q}`, 200);
    expect(notices.map(({ kind }) => kind)).to.eql(['negativeNumber', 'prefixesLeftOut']);
  });

  it("gives the operator's reports", async () => {
    const app = await serveApp(PAGES);
    for (const path of ['status', 'why?url=http://s.test/old', 'urls?status=gone&page=1', 'broken-links', 'edits'])
      await documented(app, `/api/${path}`, 200, bearer(TOKEN));
  });

  it('searches, ten results a page', async () => {
    const app = await serveApp(PAGES);
    const first = await documented(app, '/api/search?q=lantern', 200);
    expect(first).to.include({ query: 'lantern', total: 12, totalExact: true, hasMore: true });
    expect(first.results).to.have.length(10);
    expect((await documented(app, '/api/search?q=lantern&page=3&size=5', 200)).results).to.have.length(2);
    expect((await documented(app, '/api/search?q=', 200)).total).to.equal(0);
  });

  it('gives sections, UTF-16 ranges, explanations, facets and corrections', async () => {
    const app = await serveApp(PAGES);
    const { results, facets } = await documented(app, '/api/search?q=trim&explain=true&facets=1&group=false', 200);
    const [{ url, section, snippet, highlights, explanation }] = results;
    expect([url, section.url]).to.eql(['http://s.test/guide', 'http://s.test/guide#wick']);
    expect(snippet.slice(...highlights[0])).to.equal('Trim');
    expect(explanation.words[0].word).to.equal('trim');
    expect(facets.hosts).to.eql([{ value: 's.test', count: 1 }]);
    expect((await documented(app, '/api/search?q=lantren&site=s.test&lang=en', 200)).correction).to.equal('lantern');
    expect((await documented(app, '/api/search?q=lantren&correct=false', 200)).total).to.equal(0);
  });

  it('completes', async () => {
    const app = await serveApp(PAGES);
    expect((await documented(app, '/api/complete?q=lant&size=3', 200)).completions).to.eql(['lantern']);
    expect(await documented(app, '/api/complete?q=lant&format=opensearch', 200)).to.eql(['lant', ['lantern']]);
    expect((await documented(app, '/api/complete?q=lant&site=other.test', 200)).completions).to.eql([]);
  });

  it('gives a stored page, also by an alias, unless it asks not to be archived', async () => {
    const app = await serveApp(PAGES);
    const stored = await documented(app, '/api/page?url=http://s.test/old', 200);
    expect(stored).to.include({ url: 'http://s.test/lamp/1', title: 'Lamp 1', text: 'A lantern of model m1.' });
    expect((await documented(app, '/api/page?url=http://s.test/shy', 403)).error.code).to.equal('noarchive');
    await documented(app, '/api/page?url=http://s.test/absent', 404);
  });

  it('names the parameter that is wrong', async () => {
    const app = await serveApp(PAGES);
    const wrong = {
      q: ['search', 'complete', 'search?q=a&q=b', `search?q=${'語'.repeat(4097)}`],
      page: ['search?q=a&page=0', 'search?q=a&page=-1', 'search?q=a&page=1.5', 'search?q=a&page=101'],
      size: ['search?q=a&size=101', 'search?q=a&size=1e1', 'complete?q=a&size=21'],
      site: ['search?q=a&site=a+b'],
      lang: ['search?q=a&lang=english!'],
      explain: ['search?q=a&explain=maybe'],
      format: ['complete?q=a&format=xml'],
      url: ['page', 'page?url=javascript:1'],
    };
    for (const [parameter, addresses] of Object.entries(wrong)) {
      for (const address of addresses) {
        const { error } = await documented(app, `/api/${address}`, 400);
        expect(error).to.include({ code: 'bad_parameter', parameter });
        expect(error.message).to.include(`parameter ${parameter} `);
      }
    }
  });

  it('takes the longest query in any script, and broken escapes', async () => {
    const app = await serveApp(PAGES);
    for (const q of ['語'.repeat(4096), '%E0%A4%A', '%00%ED%A0%80']) await documented(app, `/api/search?q=${q}`, 200);
  });

  it('is healthy at once, and ready with an index', async () => {
    const [empty, full] = [await serveApp([]), await serveApp(PAGES)];
    await documented(empty, '/health', 200);
    for (const address of ['/ready', '/api/search?q=a', '/api/complete?q=a', '/api/page?url=http://s.test/'])
      expect((await documented(empty, address, 503)).error.code).to.equal('no_index');
    await documented(full, '/ready', 200);
    await documented(full, '/metrics', 401);
    await documented(full, '/metrics', 200, bearer(TOKEN));
  });

  it('logs the cause of a failure without showing it, and recovers', async () => {
    let failure;
    const replace = aroundSearch((search) => (failure ? Promise.reject(failure) : search()));
    const app = await serveApp(PAGES, {}, { replace });
    for (const [Failure, status, code] of [
      [DowserError, 503, 'unavailable'],
      [DamagedDataError, 500, 'damaged_data'],
      [TypeError, 500, 'internal_error'],
    ]) {
      failure = new Failure(`/secret/${code}`);
      expect((await documented(app, '/api/search?q=a', status)).error.code).to.equal(code);
      expect((await app.get('/searchPage.html?q=a')).text).not.to.include('/secret');
      expect(app.log.join()).to.include(failure.message);
    }
    failure = undefined;
    await documented(app, '/api/search?q=a', 200);
  });

  it('refuses unknown routes and methods in the same form', async () => {
    const app = await serveApp(PAGES);
    expect((await app.get('/api/nothing', { accept: 'text/html' })).json.error.code).to.equal('not_found');
    const posted = await app.get('/api/search?q=a', {}, { method: 'POST' });
    expect([posted.status, posted.json.error.code]).to.eql([405, 'wrong_method']);
    expect(posted.headers.allow).to.include('GET');
  });
});
