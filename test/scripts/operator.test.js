import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import {
  DataFolder,
  DiskError,
  LogPageStore,
  readSettingsFile,
  searchSettings,
  serveSettings,
  SettingSources,
} from '#dist/common/index.js';
import { findBrokenLinks, listUrls } from '#dist/crawler/index.js';
import { listen } from '#dist/interface/index.js';
import { Application } from '#dist/scripts/app/Application.js';
import { createWebApp } from '#dist/scripts/app/createWebApp.js';
import { FolderReports } from '#dist/scripts/app/FolderReports.js';
import { LiveSettings } from '#dist/scripts/app/LiveSettings.js';
import { FolderNotes } from '#dist/scripts/app/notes/FolderNotes.js';
import { QueryCounts } from '#dist/scripts/app/notes/QueryCounts.js';
import { article, ask, bearer, READER_TOKEN, TOKEN } from '../interface/serving.js';
import { temporaryFolder } from '../support/folders.js';
import { appendToLog } from '../support/pageLog.js';
import { indexEntries, memoryFolder, page, urlOf } from '../support/searching.js';

const outcome = (name, status, detail) => ({ kind: 'outcome', key: urlOf(name), status, detail, at: 0 });

describe("the operator's API", () => {
  let application, server;
  afterEach(() => server.close().then(() => application.close()));

  async function serve(options) {
    application = new Application(new SettingSources(), { memory: true });
    await indexEntries(application.data, [page('a', article('Lamp')), page('b', article('Torch'))]);
    const app = createWebApp(
      application,
      { searcher: application.liveSearch() },
      { token: TOKEN, readerToken: READER_TOKEN, ...options },
    );
    server = await listen(app.callback(), '127.0.0.1', 0);
  }
  const get = (path, headers = bearer(TOKEN)) => ask(server.url + path, headers);
  const post = (path, body = '', headers = bearer(TOKEN)) => ask(server.url + path, headers, { method: 'POST', body });

  it('takes no action from a reader, or from a cookie alone', async () => {
    await serve();
    const cookie = (await post('/signIn.html', `token=${TOKEN}`, {})).headers['set-cookie'][0].split(';')[0];
    const { paths } = (await get('/api/openapi.json')).json;
    const guarded = (method) =>
      Object.keys(paths).filter((path) => paths[path][method]?.summary.endsWith('(operator)'));
    expect(guarded('post')).to.have.length.above(10);
    for (const path of guarded('post').flatMap((own) => [own, own.replace('api', 'actions')])) {
      expect((await post(path, '', bearer(READER_TOKEN))).status, path).to.equal(401);
      expect((await post(path, 'csrf=guess', { cookie })).status, path).to.equal(403);
    }
    for (const path of [...guarded('get'), '/urls.html', '/brokenLinks.html', '/tuning.html', '/queries.html'])
      expect((await get(path, bearer(READER_TOKEN))).status, path).to.equal(401);
  });

  it('names what is wrong with an action', async () => {
    await serve();
    application.crawls.takesOrders = true;
    for (const [path, body, cause] of [
      ['refresh', 'ulr=http://s.test/a', 'ulr is not known'],
      ['refresh', 'url=', 'url is empty'],
      ['refresh', 'url=http://elsewhere.test/', 'out of scope'],
      ['sites', 'url=/etc', 'not a web address'],
      ['sites', 'url=http://me:secret@s.test/', 'Leave the login out'],
      ['synonyms', 'words=lamp,', 'two or more'],
      ['pins', 'query=lamp&url=http://s.test/b&remove=true', 'No such entry'],
      ['confirm-removals', '', 'held anything back'],
    ])
      expect((await post(`/api/${path}`, body)).json.error.message).to.include(cause);
    expect((await get('/api/status')).json.waitingOrders).to.equal(0);
  });

  it('puts a full disk at the top of the page', async () => {
    await serve();
    for (const error of [new Error('IO error: No space left on device'), new DiskError('The disk is full.')]) {
      application.crawls.lastRound = { error };
      expect((await get('/status.html')).document.querySelector('section').textContent).to.include('is full');
    }
  });

  it('counts no query unless it is asked to', async () => {
    await serve();
    expect((await get('/searchPage.html?q=hush')).text).not.to.include('opened.js');
    expect((await post('/api/opened', 'q=hush')).status).to.equal(404);
    await application.close();
    expect(await application.setup.notes.names()).to.eql([]);
  });

  it('counts queries with --analytics, and offers none as a completion', async () => {
    await serve({ analytics: true });
    for (const path of [
      'searchPage.html?q=LAMP',
      'searchPage.html?q=torch',
      'api/search?q=+lamp',
      'api/search?q=lamp&page=2',
      'api/search?q=zebra',
      'api/search?q=ze&count=false',
    ])
      await get(`/${path}`, {});
    await post('/api/opened', 'q=Torch', {});
    const { common, empty, unopened } = (await get('/api/queries')).json;
    expect(common.map(({ query, searches }) => `${query} ${searches}`)).to.eql(['lamp 2', 'torch 1', 'zebra 1']);
    expect([empty, unopened].map((rows) => rows.map(({ query }) => query))).to.eql([['zebra'], ['lamp']]);
    expect((await get('/api/complete?q=zeb')).json.completions).to.eql([]);
  });
});

describe('counts of queries', () => {
  const realNow = Date.now;
  afterEach(() => (Date.now = realNow));

  it('outlast a restart, and are deleted after their time', async () => {
    const notes = new FolderNotes(memoryFolder());
    const first = new QueryCounts(notes, 7);
    first.count('lamp', { searches: 1 });
    await first.save();
    Date.now = () => realNow() + 5 * 86_400_000;
    expect((await new QueryCounts(notes, 7).report()).searches).to.equal(1);
    Date.now = () => realNow() + 7 * 86_400_000;
    await new QueryCounts(notes, 7).expire();
    expect(await notes.names()).to.eql([]);
  });
});

describe('changed settings', () => {
  it('are read again, and a broken file leaves the last good ones', () => {
    const path = join(temporaryFolder(), 'dowser.json');
    const group = { ...searchSettings, ...serveSettings };
    const load = () => new SettingSources({}, {}, readSettingsFile(path, Object.keys(group)));
    const write = (text) => (writeFileSync(path, text), utimesSync(path, 1, 1));
    write('{}');
    const live = new LiveSettings(load(), { path, group, load, followsSettings: true });
    for (const text of [
      '{ synonyms: ["a, b"], port: 1 }',
      '{ synonyms: [',
      '{ synonyms: ["a"] }',
      '{ synonims: [] }',
    ]) {
      write(text);
      expect(live.refresh().read(group).synonyms).to.eql([['a', 'b']]);
      expect(live.problem === undefined).to.equal(text.includes('port'));
    }
    expect(live.needRestart).to.eql(['port']);
  });
});

describe('why', () => {
  it('ends each answer with what to do', async () => {
    const data = memoryFolder();
    const advice = {
      noindex: 'take the noindex out',
      blocked: '--ignore-robots',
      'not-html': '--types',
      'needs-javascript': '--render',
      gone: 'Mend the links',
      failed: 'run crawl',
      encrypted: 'without a password',
      'too-deep': '--max-depth',
    };
    await indexEntries(data, [
      page('a', article('Lamp')),
      ...Object.keys(advice).map((status) => outcome(status, status, 'it is application/pdf')),
    ]);
    for (const [name, words] of Object.entries({ ...advice, a: 'refresh it' }))
      expect((await new FolderReports(data).why(urlOf(name))).story.at(-1)).to.include(words);
  });

  it('reads only the blocks of its URL, and gets by with a damaged directory', async () => {
    const data = new DataFolder(temporaryFolder());
    for (let round = 0; round < 12; round++)
      await appendToLog(
        data,
        Array.from({ length: 100 }, (_, at) => outcome(`${round}/${at}`, 'gone', 'HTTP 404')),
      );
    await new LogPageStore(data).prepareLookups();
    await appendToLog(data, [outcome('0/0', 'failed', 'HTTP 500')]);
    const statuses = async (store) =>
      [...(await store.histories([urlOf('0/0'), urlOf('5/5')])).values()].map((history) => history.outcome.status);
    const bytesRead = async () => {
      let bytes = 0;
      const openForReading = (path) => {
        const file = data.fileSystem.openForReading(path);
        const readInto = (target, at) => (
          (bytes += path.endsWith('.log') ? target.length : 0),
          file.readInto(target, at)
        );
        return { size: () => file.size(), close: () => file.close(), readInto };
      };
      const counting = new DataFolder(data.root, Object.assign(Object.create(data.fileSystem), { openForReading }));
      expect(await statuses(new LogPageStore(counting))).to.eql(['failed', 'gone']);
      return bytes;
    };
    const few = await bytesRead();
    writeFileSync(join(data.root, 'lookup', readdirSync(join(data.root, 'lookup'))[0]), 'damaged');
    expect(await bytesRead()).to.be.above(2 * few);
  });
});

describe('lists of URLs', () => {
  it('go by the last record of each URL', async () => {
    const data = memoryFolder();
    const linking = (name) => page(name, article(name, '<a href="gone">Old</a> <a href="shut">Shut</a>'));
    await appendToLog(data, [
      linking('a'),
      linking('b'),
      page('b', article('b')),
      outcome('gone', 'queued'),
      outcome('gone', 'gone', 'HTTP 404'),
      outcome('shut', 'failed', 'HTTP 401'),
      outcome('a', 'failed', 'HTTP 503'),
    ]);
    const store = new LogPageStore(data);
    const listed = async (filter) => (await listUrls(store, filter)).map(({ url }) => url.split('/').at(-1));
    expect([
      await listed({ status: 'stored' }),
      await listed({ status: 'kept' }),
      await listed({ failure: 'HTTP 401' }),
      await listed({ status: 'queued' }),
      await listed({ host: 'x.test' }),
    ]).to.eql([['a', 'b'], ['a'], ['shut'], [], []]);
    expect(await findBrokenLinks(store)).to.eql([
      { url: urlOf('gone'), problem: 'HTTP 404', pages: [{ url: urlOf('a'), text: 'Old' }] },
    ]);
  });
});
