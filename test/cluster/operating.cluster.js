import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { INDEX_FORMAT } from '#dist/indexer/index.js';
import { dowserJson, eventually } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';
import { lone, newCluster } from './services.js';
import {
  embeddedRun,
  indexedIn,
  indexHas,
  jsonOn,
  pagesOf,
  serveCluster,
  serveWeb,
  startOn,
  storedIn,
  wordOf,
} from './web.js';

const failureOf = async (cluster, ...args) => {
  const { code, stderr } = await startOn(cluster, ...args).finished;
  expect(code, stderr).to.equal(1);
  return stderr.trim().split('\n').at(-1);
};

describe('migrate', () => {
  it('moves a crawl that is under way without fetching, and the cluster carries it on', async () => {
    const web = await serveWeb(3, 30);
    const whole = await embeddedRun(web);
    const part = await embeddedRun(web, ['--max-pages', 50]);
    await dowserJson(['remove', web.sites[0].url('/p/29'), '--data', part.data]);
    const cluster = newCluster();
    expect(await jsonOn(cluster, 'migrate', '--data', part.data)).to.eql({ pages: 50, indexed: 50 });
    expect(web.requests()).to.equal(0);
    expect(await storedIn(cluster)).to.eql(part.contents);
    const [before, after] = [await dowserJson(['status', '--data', part.data]), await jsonOn(cluster, 'status')];
    for (const name of ['statuses', 'hosts']) expect(after.crawl[name]).to.eql(before.crawl[name]);
    expect((await jsonOn(cluster, 'search', wordOf(1, 0))).results[0].url).to.equal(web.sites[1].url('/p/0'));
    expect((await jsonOn(cluster, 'why', web.sites[0].url('/secret'))).status).to.equal('blocked');

    await jsonOn(cluster, 'crawl');
    delete whole.contents[web.sites[0].url('/p/29')];
    expect(await storedIn(cluster)).to.eql(whole.contents);
    const fetched = web.sites.flatMap((site) => site.paths().map(site.url));
    expect(fetched.filter((url) => url.includes('/p/') && pagesOf(part.contents).includes(url))).to.eql([]);

    expect(await failureOf(cluster, 'migrate', '--data', whole.data)).to.include('holds another crawl');
    expect(await jsonOn(cluster, 'migrate', '--data', part.data)).to.include({ pages: whole.pages - 1 });
    expect(await dowserJson(['check', '--data', part.data])).to.include({ ok: true, pages: 50 });
  });

  it('goes on after a kill, and lets no crawler start on half a crawl', async () => {
    const web = await serveWeb(2, 30);
    const { data, contents } = await embeddedRun(web);
    const cluster = newCluster({ leaseTime: 2 });
    await cluster.sql.withSession(async (session) => {
      await session.query('LOCK TABLES links READ');
      const moving = startOn(cluster, 'migrate', '--data', data);
      await eventually(() => cluster.redis.call(['hget', `${cluster.redis.base('crawl')}values`, 'move']));
      moving.kill('SIGKILL');
      await moving.finished;
      await session.query('UNLOCK TABLES');
    });
    expect(await failureOf(cluster, 'crawl', ...web.seeds)).to.include('Let migrate finish');
    await jsonOn(cluster, 'migrate', '--data', data);
    expect(await storedIn(cluster)).to.eql(contents);
    expect(await jsonOn(cluster, 'check')).to.include({ ok: true });
  });
});

describe('the commands on a cluster', () => {
  it('start crawls, indexes and serves, with cached pages, why, the status page and metrics', async () => {
    const site = await serveSite({
      '/': page('home', '/otter', '/missing'),
      '/otter': '<title>Otters</title><p>An otter <b>swims</b>',
    });
    const cluster = newCluster();
    const started = startOn(cluster, 'start', site.url(), '--port', 0);
    await eventually(() => started.stderr.includes('Ready:'), 60_000);
    const server = await serveCluster(cluster);
    const [result] = (await (await server.get('/api/search?q=swimming')).json()).results;
    expect(result).to.deep.include({ url: site.url('/otter'), snippet: 'An otter swims', highlights: [[9, 14]] });
    expect(result).to.not.have.property('standing');
    const address = encodeURIComponent(site.url('/otter'));
    expect(await (await server.get(`/cached.html?url=${address}`)).text()).to.include('<b>swims</b>');
    expect(await (await server.asOperator(`/status.html?url=${address}`)).text()).to.match(
      /Its PageRank is.*Messages waiting.*server/s,
    );
    expect(await (await server.asOperator('/metrics')).text())
      .to.include('dowser_index_pages 2')
      .and.include('dowser_dead_letters 0');
    expect((await jsonOn(cluster, 'why', site.url('/missing'))).story.join()).to.include('HTTP 404');
    expect((await startOn(cluster, 'status').finished).stdout).to.match(/Messages waiting: store 0, index 0.*server/s);
    started.kill('SIGTERM');
    expect((await started.finished).code).to.equal(0);
  });

  it('export and import carry the pages to another cluster', async () => {
    const web = await serveWeb(2, 5);
    const [first, second] = [newCluster(), newCluster()];
    const file = join(temporaryFolder(), 'pages.warc.gz');
    const { pages } = await jsonOn(first, 'crawl', ...web.seeds);
    await jsonOn(first, 'export', file);
    expect(await jsonOn(second, 'import', file)).to.include({ pages });
    expect(await storedIn(second)).to.eql(await storedIn(first));
  });

  it('the index is rebuilt from the store, when it is lost, on request, and for another database', async () => {
    const web = await serveWeb(2, 10);
    const cluster = newCluster({ shards: 3 });
    const { pages } = await jsonOn(cluster, 'crawl', ...web.seeds);
    await jsonOn(cluster, 'index');
    web.forget();
    const name = `${cluster.settings.clusterName}-pages-${INDEX_FORMAT}`;
    expect((await cluster.opensearch.call(`${name}/_settings`))[name].settings.index).to.include({
      number_of_shards: '3',
      auto_expand_replicas: '0-1',
    });
    const answer = async () => (await jsonOn(cluster, 'search', 'otter')).results;
    const before = await answer();
    expect(await jsonOn(cluster, 'index')).to.include({ pages, indexed: 0 });
    await cluster.opensearch.call(name, { method: 'DELETE' });
    expect(await jsonOn(cluster, 'index')).to.include({ pages, indexed: pages });
    expect(await answer()).to.eql(before);
    expect(await jsonOn(cluster, 'index', '--rebuild')).to.include({ pages, indexed: pages, rebuilt: true });
    expect(web.requests()).to.equal(0);

    const follower = startOn(cluster, 'index', '--follow');
    await eventually(() => follower.stderr.includes('The index holds'));
    await cluster.opensearch.call(name, { method: 'DELETE' });
    await indexHas(cluster, await storedIn(cluster));
    follower.kill('SIGKILL');

    const other = newCluster({ clusterName: cluster.settings.clusterName });
    for (const command of [['index'], ['crawl', ...web.seeds]])
      expect(await failureOf(other, ...command)).to.include('another database');
    expect(await failureOf(cluster, 'crawl', '--data', temporaryFolder())).to.include('the settings name a cluster');
    await jsonOn(other, 'index', '--rebuild');
    expect(await indexedIn(other)).to.eql([]);
  });

  it('a refresh fetches again what the store has lost, and only that', async () => {
    const answer = (text) => (request) =>
      request.headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body: text };
    const site = await serveSite({ '/': answer(page('home', '/a')), '/a': answer(page('lost')) });
    const cluster = newCluster();
    await jsonOn(cluster, 'crawl', site.url());
    const contents = await storedIn(cluster);
    await cluster.sql.query(
      'DELETE urls, pages, texts, page_parts FROM urls JOIN pages USING (id) JOIN texts USING (id) JOIN page_parts USING (id) WHERE urls.url = ?',
      site.url('/a'),
    );
    expect(await failureOf(cluster, 'check')).to.include('crawl --refresh');
    site.forget();
    await jsonOn(cluster, 'crawl', '--refresh');
    expect(await storedIn(cluster)).to.eql(contents);
    expect(site.requests.filter(({ headers }) => headers['if-none-match']).map(({ path }) => path)).to.eql(['/']);
  });

  it('a frontier that is lost stops a crawl, and comes back through export and import', async () => {
    const web = await serveWeb(2, 5);
    const [cluster, file] = [newCluster(), join(temporaryFolder(), 'pages.warc')];
    await jsonOn(cluster, 'crawl', ...web.seeds);
    const contents = await storedIn(cluster);
    cluster.env.DOWSER_REDIS = lone.urls.redis;
    for (const command of ['crawl', 'remove'])
      expect(await failureOf(cluster, command, web.seeds[0])).to.include('export the pages');
    await jsonOn(cluster, 'export', file);
    await jsonOn(cluster, 'import', file);
    expect(await jsonOn(cluster, 'crawl', '--refresh', ...web.seeds)).to.include({ pages: pagesOf(contents).length });
    expect(await storedIn(cluster)).to.eql(contents);
  });

  it("the queries of the manual's schema page run, and find something", async () => {
    const web = await serveWeb(2, 5);
    const cluster = newCluster();
    await jsonOn(cluster, 'crawl', ...web.seeds);
    await jsonOn(cluster, 'index');
    const manual = readFileSync(new URL('../../docs/cluster-data.md', import.meta.url), 'utf8');
    const queries = /```sql\n(.*?)```/s
      .exec(manual)[1]
      .replaceAll('https://example.org', web.sites[0].origin)
      .split(';')
      .slice(0, -1);
    expect(queries).to.have.length.above(2);
    for (const query of queries) expect(await cluster.sql.query(query), query).to.not.eql([]);
  });

  it('data of an unknown version, or of another cluster, is refused untouched', async () => {
    const site = await serveSite({ '/': page('home') });
    const cluster = newCluster();
    const { redis, sql, opensearch, settings } = cluster;
    await jsonOn(cluster, 'crawl', site.url());
    await jsonOn(cluster, 'index');
    site.forget();
    expect(await failureOf(cluster, 'crawl', site.url(), '--cluster-name', 'other')).to.include(
      `belongs to the cluster "${settings.clusterName}"`,
    );
    await opensearch.call(`${settings.clusterName}-pages/_mapping`, { method: 'PUT', body: { _meta: { format: 9 } } });
    for (const command of [
      ['search', 'home'],
      ['index', '--rebuild'],
    ])
      expect(await failureOf(cluster, ...command)).to.include('format version 9');
    await redis.call(['hset', `${redis.base('crawl')}values`, 'format', 8]);
    expect(await failureOf(cluster, 'crawl', site.url())).to.include('format version 8');
    await sql.query(`UPDATE meta SET value = '{"format":7}' WHERE name = 'identity'`);
    expect(await failureOf(cluster, 'crawl', site.url())).to.include('format version 7');
    expect([site.requests, await indexedIn(cluster)]).to.eql([[], [site.url()]]);
  });
});
