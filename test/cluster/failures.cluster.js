import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { SERVICE_NAMES, SqlPageWriter } from '#dist/common/index.js';
import { eventually } from '../support/cli.js';
import { pageEntry } from '../support/pageLog.js';
import { shortestGap } from '../support/sites.js';
import { lone, newCluster, services } from './services.js';
import {
  embeddedRun,
  indexedIn,
  indexHas,
  jsonOn,
  serveCluster,
  serveWeb,
  startCrawlers,
  startOn,
  storedIn,
  summariesOf,
  wordOf,
} from './web.js';

const DELAY_MS = 250;
const LOGGING_JITTER_MS = 100;

/** A crawl by three crawlers and two indexers, which lasts until `mishap` is over, and must end like the embedded one. */
async function crawlThrough(mishap, overrides) {
  const web = await serveWeb(6, 40);
  const expected = await embeddedRun(web);
  const cluster = newCluster({ leaseTime: 3, ...overrides });
  const run = {
    cluster,
    indexers: [1, 2].map(() => startOn(cluster, 'index', '--follow')),
    newCrawlers: (count) => startCrawlers(cluster, count, ...web.seeds, '--delay', DELAY_MS / 1000),
    afterRequests: (count) => eventually(() => web.requests() >= count, 60_000),
  };
  run.crawlers = run.newCrawlers(3);
  await eventually(
    async () =>
      (await cluster.workers.list()).length === 5 && run.crawlers.every(({ stderr }) => stderr.includes('Seeds:')),
  );
  await run.afterRequests(50);
  expect(web.requests(), 'the mishap comes in the middle').to.be.below(200);
  await mishap(run);
  await summariesOf(run.crawlers);
  expect(await storedIn(cluster)).to.eql(expected.contents);
  await indexHas(cluster, expected.contents);
  for (const site of web.sites) expect(shortestGap(site.requests), site.host).to.be.above(DELAY_MS - LOGGING_JITTER_MS);
  const {
    crawl,
    cluster: { queues },
  } = await jsonOn(cluster, 'status');
  expect([crawl.progress.pages, crawl.progress.queued, crawl.statuses.failed, queues.dead]).to.eql([
    expected.pages,
    0,
    undefined,
    0,
  ]);
  return run;
}

describe('no page is lost, and no delay broken', () => {
  it('when two crawlers are killed, one after the other', () =>
    crawlThrough(async (run) => {
      run.crawlers.pop().kill('SIGKILL');
      await run.afterRequests(150);
      run.crawlers.pop().kill('SIGKILL');
    }));

  it('when all crawlers are killed, and one is started again', () =>
    crawlThrough((run) => {
      for (const crawler of run.crawlers) crawler.kill('SIGKILL');
      run.crawlers = run.newCrawlers(1);
    }));

  it('when a crawler stalls past its leases, and then wakes', () =>
    crawlThrough(async ({ crawlers: [stalled] }) => {
      stalled.kill('SIGSTOP');
      await sleep(5000);
      stalled.kill('SIGCONT');
      await eventually(() => stalled.stderr.includes('--lease-time'));
    }));

  it('when an indexer is killed with pages in hand', () =>
    crawlThrough(async ({ indexers, afterRequests }) => {
      indexers[1].kill('SIGSTOP');
      await afterRequests(120);
      indexers[0].kill('SIGSTOP');
      await afterRequests(170);
      indexers[0].kill('SIGKILL');
      indexers[1].kill('SIGCONT');
    }));

  it('when the crawlers die with commits that RabbitMQ has not got', () =>
    crawlThrough(async (run) => {
      await services.stop(['rabbitmq'], 'SIGKILL');
      await eventually(() => run.crawlers.every(({ stderr }) => stderr.includes('RabbitMQ')));
      for (const crawler of run.crawlers) crawler.kill('SIGKILL');
      await services.start(['rabbitmq']);
      run.crawlers = run.newCrawlers(2);
    }));

  const restarts = [...SERVICE_NAMES.map((name) => [name, name, services]), ['a single redis', 'redis', lone]];
  for (const [title, name, owner] of restarts) {
    it(`when ${title} is killed and restarted`, () =>
      crawlThrough(
        async ({ crawlers, indexers }) => {
          await owner.stop([name], 'SIGKILL');
          await eventually(() => [...crawlers, ...indexers].some(({ stderr }) => stderr.includes('is unavailable')));
          await owner.start([name]);
        },
        { redis: owner.urls.redis },
      ));
  }
});

describe('a process that is frozen', () => {
  it('holds up no removal, with a message in hand and the lock of the ranking job', async () => {
    const web = await serveWeb(2, 5);
    const cluster = newCluster({ leaseTime: 1 });
    await jsonOn(cluster, 'crawl', ...web.seeds);
    await jsonOn(cluster, 'index');
    const victim = web.sites[0].url('/p/1');
    await cluster.rabbit.use(async (_, model) => {
      const stalled = await model.createChannel();
      for (const name of ['store', 'index']) await stalled.consume(cluster.rabbit.queue(name), () => {});
    });
    await cluster.sql.withSession(async (session) => {
      // The job waits for this table, and is frozen there.
      await session.query('LOCK TABLES templates WRITE');
      const frozen = startOn(cluster, 'index');
      await eventually(async () =>
        (await cluster.sql.query('SHOW PROCESSLIST')).some(({ State }) => /lock/.test(State)),
      );
      frozen.kill('SIGSTOP');
      await session.query('UNLOCK TABLES');
    });
    await jsonOn(cluster, 'remove', victim);
    expect([Object.keys(await storedIn(cluster)), await indexedIn(cluster)].flat()).to.not.include(victim);
  });

  for (const [title, leaseTime] of [
    ['within its lease', 30],
    ['until it loses the lock', 1],
  ]) {
    it(`in a ranking round, ${title}, soon indexes a page that no message names`, async () => {
      const web = await serveWeb(1, 3);
      const cluster = newCluster({ leaseTime });
      const { sql } = cluster;
      await jsonOn(cluster, 'crawl', ...web.seeds);
      const isWaiting = ({ State, db }) => db === sql.address.path && /lock/.test(State);
      const follower = await sql.withSession(async (session) => {
        await session.query('LOCK TABLES ranks READ');
        const started = startOn(cluster, 'index', '--follow');
        await eventually(async () => (await sql.query('SHOW PROCESSLIST')).some(isWaiting));
        started.kill('SIGSTOP');
        await session.query('UNLOCK TABLES');
        return started;
      });
      // Ten times this is longer than `indexHas` waits.
      await sleep(10_000);
      follower.kill('SIGCONT');
      await eventually(() => follower.stderr.includes('The index holds'));
      await new SqlPageWriter(sql).write([{ ...pageEntry('http://s.test/', '<p>otter'), sequence: 1 }]);
      await indexHas(cluster, await storedIn(cluster));
    });
  }
});

describe('search', () => {
  it('gives a clear 503 while OpenSearch is down, and recovers by itself', async () => {
    const web = await serveWeb(2, 5);
    const cluster = newCluster();
    const server = await serveCluster(cluster);
    const search = `/api/search?q=${wordOf(1, 3)}`;
    expect((await (await server.get(search)).json()).error.code).to.equal('no_index');
    await jsonOn(cluster, 'crawl', ...web.seeds);
    await jsonOn(cluster, 'index');
    const foundUrl = async () => (await (await server.get(search)).json()).results?.[0]?.url;
    expect(await foundUrl()).to.equal(web.sites[1].url('/p/3'));

    await services.stop(['opensearch']);
    const refused = await server.get(search);
    expect([refused.status, refused.headers.get('retry-after')]).to.eql([503, '1']);
    expect((await refused.json()).error).to.eql({
      code: 'unavailable',
      message: 'The index cannot be read at the moment. Try again shortly.',
    });
    const shown = await server.get('/searchPage.html?q=otter');
    expect([shown.status, await shown.text()]).to.satisfy(
      ([status, html]) => status === 503 && html.includes('Search is unavailable'),
    );
    expect((await server.get('/health')).status).to.equal(200);
    await eventually(async () => (await server.get('/ready')).status === 503);
    expect(await (await server.asOperator('/status.html')).text()).to.include('OpenSearch at 127.0.0.1');
    const { code, stderr } = await startOn(cluster, 'search', 'otter').finished;
    expect([code, stderr.trim().split('\n').length]).to.eql([1, 1]);
    expect((await startOn(cluster, 'remove', web.sites[0].url('/p/1')).finished).stderr).to.include(
      'stay in the index',
    );
    const lateServer = await serveCluster(cluster);

    await services.start(['opensearch']);
    expect(await eventually(foundUrl)).to.equal(web.sites[1].url('/p/3'));
    expect((await lateServer.get(search)).status).to.equal(200);
  });
});
