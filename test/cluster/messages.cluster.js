import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import fc from 'fast-check';
import {
  encodeMessages,
  QueueConsumer,
  RabbitTopic,
  ServiceError,
  SqlPageStore,
  SqlPageWriter,
  StorageService,
} from '#dist/common/index.js';
import { ClusterIndexer } from '#dist/indexer/index.js';
import { OpenSearchSource, SearchService, WEIGHING } from '#dist/ranker/index.js';
import { eventually } from '../support/cli.js';
import { aliasEntry, deletionEntry, pageEntry } from '../support/pageLog.js';
import { page, serveSite } from '../support/sites.js';
import { newCluster } from './services.js';
import { indexedIn, jsonOn, startOn, storedIn } from './web.js';

const openIndexer = (cluster) => ClusterIndexer.open(cluster, { keep: [], drop: [] }, WEIGHING);

async function publish(cluster, records) {
  const topic = new RabbitTopic(cluster);
  for (const record of records) {
    topic.append(record, record.sequence);
    await topic.sync();
  }
}

describe('messages', () => {
  it('leave the same tables, in whatever order and batches they come, and however often', async () => {
    const { sql } = newCluster();
    const name = fc.constantFrom('a', 'b');
    const step = fc.tuple(name, fc.constantFrom('page', 'page', 'alias', 'deletion', 'outcome'), fc.nat(2));
    const orders = fc.array(step, { minLength: 1, maxLength: 8 }).chain((steps) => {
      const twice = [...steps.keys(), ...steps.keys()];
      return fc.tuple(
        fc.constant(steps),
        fc.shuffledSubarray(twice, { minLength: twice.length }),
        fc.integer({ min: 1, max: 4 }),
      );
    });
    let run = 0;
    const tablesAfter = async (steps, order, batchSize) => {
      const site = `http://r${run++}.test/`;
      const recordOf = ([path, kind, text], at) => ({
        ...{
          page: () => pageEntry(site + path, `<title>${text}</title><a href="http://x.test/${text}">link ${text}</a>`),
          alias: () => aliasEntry(site + path, `http://x.test/${text}`),
          deletion: () => deletionEntry(site + path),
          outcome: () => ({ kind, key: site + path, status: 'failed', detail: `HTTP 50${text}`, at }),
        }[kind](),
        sequence: at + 1,
      });
      const records = order.map((at) => recordOf(steps[at], at));
      const batches = Array.from({ length: Math.ceil(records.length / batchSize) }, () => records.splice(0, batchSize));
      // Two writers at once, as on a cluster.
      await Promise.all(
        [0, 1].map(async () => {
          while (batches.length > 0) await new SqlPageWriter(sql).write(batches.shift());
        }),
      );
      return sql.query(
        `SELECT RIGHT(urls.url, 1) AS name, kind, urls.version, alias_of, status, detail, title, links.text,
          (SELECT COUNT(*) FROM page_parts WHERE page_parts.id = urls.id AND (page_parts.version = urls.version OR kind <> 'page')) AS parts
          FROM urls LEFT JOIN pages USING (id) LEFT JOIN links ON source_id = urls.id WHERE urls.url LIKE ? ORDER BY name`,
        `${site}%`,
      );
    };
    await fc.assert(
      fc.asyncProperty(orders, async ([steps, order, batchSize]) => {
        expect(await tablesAfter(steps, order, batchSize)).to.eql(await tablesAfter(steps, [...steps.keys()], 100));
      }),
      { seed: 7, numRuns: 80 },
    );
  });

  it('that come late bring back no old text and no deleted page', async () => {
    const cluster = newCluster();
    const [changed, deleted] = ['http://s.test/changed', 'http://s.test/deleted'];
    const [old, gone, fresh, deletion] = [
      pageEntry(changed, '<p>otter'),
      pageEntry(deleted, '<p>otter'),
      pageEntry(changed, '<p>stoat'),
      deletionEntry(deleted),
    ].map((entry, at) => ({ ...entry, sequence: at + 1 }));
    const indexer = await openIndexer(cluster);
    for (const records of [
      [fresh, deletion, fresh],
      [old, gone, gone],
    ]) {
      await publish(cluster, records);
      expect(await indexer.update()).to.include({ pages: 1 });
    }
    const service = new SearchService(new OpenSearchSource(cluster));
    expect([(await service.search({ query: 'otter' })).total, (await service.search({ query: 'stoat' })).total]).to.eql(
      [0, 1],
    );
    expect(await storedIn(cluster)).to.eql({ [changed]: '<p>stoat' });
  });

  it('that cannot be handled become dead letters, hold up no others, and can be put back', async () => {
    const site = await serveSite({ '/': page('home') });
    const cluster = newCluster();
    const { rabbit, sql } = cluster;
    await jsonOn(cluster, 'crawl', site.url());
    await sql.query("ALTER TABLE urls ADD CONSTRAINT picky CHECK (url NOT LIKE '%refused')");
    const records = ['before', 'refused', 'after'].map((name, at) => ({
      ...pageEntry(`http://s.test/${name}`, `<p>${name}`),
      sequence: at + 1,
    }));
    await rabbit.send('', [
      [rabbit.queue('store'), Buffer.from('{"format":99}\n')],
      [rabbit.queue('store'), randomBytes(50)],
    ]);
    await publish(cluster, records);
    const notices = [];
    await new StorageService(cluster, (notice) => notices.push(notice)).drain();
    expect(notices.join()).to.include('format version 99').and.include('picky');
    expect(Object.keys(await storedIn(cluster))).to.have.members([
      site.url(),
      'http://s.test/before',
      'http://s.test/after',
    ]);
    await eventually(async () => (await jsonOn(cluster, 'status')).cluster.queues.dead === 3);
    expect((await startOn(cluster, 'check').finished).stderr).to.include('--retry-dead');

    await sql.query('ALTER TABLE urls DROP CONSTRAINT picky');
    await jsonOn(cluster, 'index', '--retry-dead');
    expect(await storedIn(cluster)).to.include({ 'http://s.test/refused': '<p>refused' });
    await eventually(async () => (await rabbit.lag('dead')) === 2);
  });

  it('are not lost when a queue, or every binding, is gone while a crawler publishes', async () => {
    const cluster = newCluster();
    const { rabbit } = cluster;
    const recordOf = (number) => ({ ...pageEntry(`http://s.test/${number}`, `<p>${number}`), sequence: number });
    await publish(cluster, [recordOf(1)]);
    await new StorageService(cluster).drain();
    await rabbit.use((channel) => channel.deleteQueue(rabbit.queue('store')));
    await publish(cluster, [recordOf(2)]);
    for (const name of ['store', 'index'])
      await rabbit.use((channel) => channel.unbindQueue(rabbit.queue(name), rabbit.exchange, 'entry'));
    await publish(cluster, [recordOf(3)]);
    await new StorageService(cluster).drain();
    expect(Object.values(await storedIn(cluster))).to.have.members(['<p>1', '<p>2', '<p>3']);
  });

  it('need not carry a page that is too large for RabbitMQ, the database or OpenSearch to take at once', async () => {
    const noise = randomBytes(13 << 20)
      .toString('base64')
      .replaceAll('+', ' ');
    const html = `<title>Large</title><p>otter ${noise}`;
    const [{ body }] = await encodeMessages([{ entry: pageEntry('http://s.test/', html), sequence: 1 }]);
    expect(body.length).to.be.above(16 << 20);
    const site = await serveSite({ '/': page('home', '/large'), '/large': html });
    const cluster = newCluster();
    await jsonOn(cluster, 'crawl', site.url());
    expect((await jsonOn(cluster, 'index')).problems.join()).to.include('/large is very long');
    expect(await indexedIn(cluster)).to.eql([site.url(), site.url('/large')]);
    const [{ url, sequence }] = (await jsonOn(cluster, 'search', 'otter')).results;
    expect(Buffer.from(html).equals((await new SqlPageStore(cluster.sql).page({ key: url, sequence })).raw)).to.equal(
      true,
    );
  });
});

describe('a consumer of a queue', () => {
  function openQueue(batchesAtOnce) {
    const { rabbit } = newCluster();
    const name = rabbit.queue('reindex');
    const format = { decode: (body) => [body], bytesOf: () => 0 };
    const consumer = new QueueConsumer(rabbit, 'reindex', format, undefined, batchesAtOnce);
    const fill = (count) => rabbit.send('', Array(count).fill([name, Buffer.from('message')]));
    const drain = async (onBatch) => {
      let handled = 0;
      await consumer.drain(async ({ length }) => {
        handled += length;
        await onBatch?.();
      });
      return handled;
    };
    return { rabbit, name, consumer, fill, drain };
  }

  /** Has every channel get the answer that RabbitMQ gives for a quorum queue whose leader is silent. */
  async function withSilentLeader(rabbit, work) {
    const channels = await rabbit.use(async (channel) => Object.getPrototypeOf(Object.getPrototypeOf(channel)));
    const { checkQueue } = channels;
    channels.checkQueue = async (queue) => ({ queue, messageCount: 0, consumerCount: 0 });
    await work().finally(() => Object.assign(channels, { checkQueue }));
  }

  it('gets no message again that it has handled', async () => {
    const { fill, drain } = openQueue();
    for (let round = 0; round < 30; round++) {
      await fill(60);
      expect(await drain()).to.equal(60);
    }
    expect(await drain()).to.equal(0);
  });

  it('loses no batch that fails while a later one is handled beside it, and sets a bad message aside', async () => {
    const { rabbit, name, consumer } = openQueue(3);
    const all = Array.from({ length: 300 }, (_, number) => String(number));
    await rabbit.send(
      '',
      all.map((text) => [name, Buffer.from(text)]),
    );
    const handled = new Set();
    let isDown = true;
    const handle = async (bodies) => {
      const texts = bodies.map(String);
      if (texts.includes('0') && isDown) {
        await eventually(() => handled.size > 0);
        isDown = false;
        throw new ServiceError('down');
      }
      if (texts.includes('299')) throw new Error('bad');
      for (const text of texts) handled.add(text);
    };
    expect(await consumer.drain(handle).catch((error) => error)).to.be.an.instanceOf(ServiceError);
    await eventually(() => consumer.drain(handle).then(async () => (await rabbit.lag('dead')) === 1));
    expect([...handled]).to.have.members(all.slice(0, -1));
    expect(await consumer.lag()).to.equal(0);
  });

  it('does not take the count of a queue with no leader for "all done"', async () => {
    const { rabbit, consumer, fill, drain } = openQueue();
    await fill(5);
    await withSilentLeader(rabbit, async () => {
      expect(await consumer.lag()).to.equal(5);
      expect(await drain()).to.equal(5);
      expect(await consumer.lag()).to.equal(0);
    });
  });

  it('fails when RabbitMQ cancels it, and then starts afresh', async () => {
    const { rabbit, name, fill, drain } = openQueue();
    // With the notice of cancellation, as many would seem to have come as were waiting.
    await fill(129);
    let deleting;
    const failure = await drain(
      () =>
        (deleting ??= sleep(200)
          .then(() => rabbit.use((channel) => channel.deleteQueue(name)))
          .then(() => sleep(200))),
    ).catch((error) => error);
    expect(failure).to.be.an.instanceOf(ServiceError);
    expect(failure.message).to.include('cancelled the consumer');
    await eventually(() =>
      fill(1).then(
        () => true,
        () => false,
      ),
    );
    expect(await drain()).to.equal(1);
  });
});
