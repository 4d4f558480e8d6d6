import { once } from 'node:events';
import { connect } from 'node:net';
import { expect } from 'chai';
import { DamagedDataError } from '#dist/common/index.js';
import { eventually } from '../support/cli.js';
import { appendToLog } from '../support/pageLog.js';
import { page } from '../support/searching.js';
import { aroundSearch, article, bearer, closeApps, lanternPages, serveApp, textsOf, TOKEN } from './serving.js';

const OPERATOR = bearer(TOKEN);

/** Holds back whatever goes through `hold`, until `release`. */
function barrier() {
  const held = { count: 0 };
  const released = new Promise((resolve) => (held.release = resolve));
  held.hold = (work) => {
    held.count++;
    return released.then(work);
  };
  return held;
}

const holdThread = (milliseconds) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, milliseconds);

describe('operating the server', () => {
  afterEach(closeApps);

  it('refuses searches past the limit while others wait on the index, and recovers', async () => {
    const index = barrier();
    const app = await serveApp(lanternPages(1), { maxPending: 2 }, { replace: aroundSearch(index.hold) });
    const waiting = [app.get('/api/search?q=a'), app.get('/api/search?q=b')];
    await eventually(() => index.count === 2);
    const { status, headers, json } = await app.get('/api/search?q=c');
    expect([status, headers['retry-after'], json.error.code]).to.eql([503, '1', 'overloaded']);
    expect((await app.get('/searchPage.html?q=c')).status).to.equal(503);
    expect((await app.get('/health')).status).to.equal(200);
    index.release();
    for (const response of [...(await Promise.all(waiting)), await app.get('/api/search?q=c')])
      expect(response.status).to.equal(200);
  });

  for (const limit of [{ maxPending: 3 }, { maxWait: 0.1 }]) {
    it(`sheds a burst of searches that each hold the thread, by ${Object.keys(limit)}`, async () => {
      const replace = aroundSearch((search) => holdThread(60) && search());
      const app = await serveApp(lanternPages(1), limit, { replace });
      const burst = await Promise.all(Array.from({ length: 30 }, () => app.get('/api/search?q=lantern')));
      expect(burst.filter(({ status }) => status === 503)).to.have.length.above(20);
      await eventually(async () => (await app.get('/api/search?q=lantern')).status === 200);
    });
  }

  it('says when a search ran out of budget', async () => {
    const app = await serveApp(lanternPages(30), {}, { settings: { queryBudget: 1 } });
    expect((await app.get('/api/search?q=lantern')).json.cutShort).to.equal(true);
    expect(textsOf(await app.page('/searchPage.html?q=lantern'), '.note')[0]).to.include('cut short');
  });

  it('answers the searches under way before it closes, and waits for no idle connection', async () => {
    const index = barrier();
    const app = await serveApp(lanternPages(1), {}, { replace: aroundSearch(index.hold) });
    const spare = connect(new URL(app.url).port, '127.0.0.1');
    await once(spare, 'connect');
    const underWay = app.get('/api/search?q=lantern');
    await eventually(() => index.count === 1);
    const closed = Promise.all([app.close(), once(spare, 'close')]);
    expect(await app.get('/health').catch(({ code }) => code)).to.equal('ECONNREFUSED');
    index.release();
    expect((await underWay).json.total).to.equal(1);
    await closed;
  });

  it('keeps queries and addresses out of logs and metrics', async () => {
    const app = await serveApp(lanternPages(2));
    for (const path of ['/api/search?q=hush', '/searchPage.html?q=hush&page=0', '/hush', '/assets/hush/hush'])
      await app.get(path);
    const metrics = (await app.get(`/metrics?token=${TOKEN}`)).text;
    expect(JSON.parse(app.log[0])).to.include({ level: 'info', method: 'GET', route: '/api/search', status: 200 });
    expect(metrics + app.log)
      .to.not.include('hush')
      .and.not.include(TOKEN);
    expect(metrics.split('\n')).to.include.members([
      'dowser_http_requests_total{route="/searchPage.html",status="400"} 1',
      'dowser_http_request_duration_seconds_count{route="/api/search"} 1',
      'dowser_index_pages 2',
    ]);
  });

  it('logs queries when asked, each on one line', async () => {
    const app = await serveApp(lanternPages(1), { logQueries: true });
    await app.get('/api/search?q=one%0Atwo');
    expect(app.log[0]).not.to.include('\n');
    expect(JSON.parse(app.log[0]).query).to.equal('one\ntwo');
  });

  it('still counts requests when the data cannot be read', async () => {
    const replace = () => ({ reports: { status: () => Promise.reject(new DamagedDataError('bad')) } });
    const app = await serveApp([], {}, { replace });
    await app.get('/health');
    const { text } = await app.get('/metrics', OPERATOR);
    expect(text)
      .to.include('{route="/health",status="200"} 1')
      .and.match(/^dowser_index_pages nan$/im);
  });

  it('shows the lag of the index and its top pages', async () => {
    const hub = page('hub', article('&lt;b&gt;Hub'));
    const app = await serveApp([hub, ...['a', 'b'].map((name) => page(name, article(name, '<a href="hub">Up</a>')))]);
    await appendToLog(app.data, lanternPages(4));
    const document = await app.page('/status.html', OPERATOR);
    expect(textsOf(document, '.tiles dd').at(-1)).to.equal('4 records to read');
    expect(textsOf(document, '.top-pages a')[0]).to.equal('<b>Hub');
    expect(textsOf(document, '.hosts tr:last-child > *').slice(0, 2)).to.eql(['s.test', '100.0%']);
  });

  it('looks up one URL at a time, and refuses what is not one', async () => {
    const log = barrier();
    const replace = ({ reports }) => ({
      reports: { status: () => reports.status(), why: (url) => log.hold(() => reports.why(url)) },
    });
    const app = await serveApp(lanternPages(1), {}, { replace });
    const first = app.page('/status.html?url=http://s.test/lamp/0', OPERATOR);
    await eventually(() => log.count === 1);
    const second = app.get('/api/why?url=http://s.test/', OPERATOR);
    await app.get('/health');
    expect(log.count).to.equal(1);
    log.release();
    expect((await second).status).to.equal(200);
    expect(textsOf(await first, '.story')[0]).to.include('It is indexed as "Lamp 0"');
    const wrong = await app.get('/status.html?url=ftp://s.test/', OPERATOR);
    expect([wrong.status, textsOf(wrong.document, '.problem').length]).to.eql([400, 1]);
  });
});
