import { expect } from 'chai';
import { urlKey } from '#dist/common/index.js';
import { CrawlStore } from '#dist/crawler/state/CrawlStore.js';
import { copiesPrefix } from '#dist/crawler/state/UrlTable.js';
import { Deduplicator } from '#dist/crawler/pipeline/record/Deduplicator.js';
import { pageEntry } from '../support/pageLog.js';
import { stage } from '../support/stage.js';

const fresh = (url, depth = 1) => ({ url, status: 'queued', depth });
const enqueue = ({ urls }, url, priority) => urls.enqueue(urlKey(url), fresh(url), priority);
const queueOf = async ({ database }, host, first = `queue:${host} `, limit = 100) =>
  database.queued(`queue:${host} `, first, limit);
const keysIn = (entries) => entries.map(([, key]) => key);

async function scanned({ database }, prefix) {
  const keys = [];
  for await (const entries of database.scan(prefix)) keys.push(...entries.map(([key]) => key));
  return keys;
}

function version(url, hash, preference = 0) {
  const { header, parsed, raw } = pageEntry(url, `<p>${hash}`);
  return { entry: { header, parsed, raw }, facts: { hash, digest: hash.length, preference, fetchedAt: 1 } };
}

describe('the state store seam', () => {
  let place;
  beforeEach(() => (place = stage.crawlPlace()));

  /** Each use opens the store anew, so it sees only what is durable. */
  const using = (work) =>
    place.change(async (backend) => {
      const store = await CrawlStore.open(backend);
      try {
        return await work(store, new Deduplicator(store));
      } finally {
        await store.close();
      }
    });

  it('keeps a commit with its records, and nothing of what came after it', async () => {
    await using(async (store, deduplicator) => {
      deduplicator.put('http://a.test/kept', fresh('http://a.test/kept'), version('http://a.test/kept', 'one'));
      enqueue(store, 'http://b.test/kept', 1);
      await store.commit();
      deduplicator.put('http://a.test/lost', fresh('http://a.test/lost'), version('http://a.test/lost', 'two'));
      enqueue(store, 'http://b.test/lost', 1);
    });
    await using(async (store) => {
      expect(await scanned(store, 'url:')).to.have.members(['http://a.test/kept', 'http://b.test/kept']);
      expect(keysIn(await queueOf(store, 'b.test'))).to.eql(['http://b.test/kept']);
      expect(store.tallies.total).to.deep.include({ pages: 1, queued: 1, statuses: { stored: 1, queued: 1 } });
      expect([store.tallies.of('a.test').pages, store.tallies.of('b.test').queued]).to.eql([1, 1]);
    });
    expect([...place.records()].map(({ key }) => key)).to.eql(['http://a.test/kept']);
  });

  it("orders each host's queue by priority and then by arrival, across runs, and reads on from any entry", async () => {
    await using((store) => {
      ['/late', '/first', '/second'].forEach((path, at) => enqueue(store, `http://a.test${path}`, at === 0 ? 10 : 2));
      enqueue(store, 'http://a.test:81/other', 0);
      return store.commit();
    });
    await using(async (store) => {
      enqueue(store, 'http://a.test/third', 2);
      await store.commit();
      const head = await queueOf(store, 'a.test', undefined, 2);
      const rest = await queueOf(store, 'a.test', `${head[1][0]}\0`);
      const paths = [head, rest].map((entries) => keysIn(entries).map((key) => new URL(key).pathname));
      expect(paths).to.eql([
        ['/first', '/second'],
        ['/third', '/late'],
      ]);
    });
  });

  it('keeps an entry that was taken until its outcome is committed', async () => {
    const url = 'http://a.test/';
    await using(async (store) => {
      enqueue(store, url, 0);
      await store.commit();
      store.queues.take({ queueKey: store.urls.get(url).queued });
      await store.commit();
    });
    await using(async (store) => {
      expect(keysIn(await queueOf(store, 'a.test'))).to.eql([url]);
      store.urls.settle(url, store.urls.get(url), 'failed', 'HTTP 503');
      await store.commit();
    });
    await using(async (store) => {
      expect(await queueOf(store, 'a.test')).to.eql([]);
      expect(await scanned(store, 'retry:')).to.eql([url]);
      expect(store.tallies.total.failures).to.eql({ 'HTTP 503': 1 });
    });
  });

  it('tells apart URLs that differ in case, or only after thousands of characters, on hosts of any name', async () => {
    const long = `http://a.test/${'x'.repeat(4000)}`;
    const urls = [
      'http://a.test/Page',
      'http://a.test/page',
      `${long}1`,
      `${long}2`,
      'http://{a}.test/',
      'http://[::1]:8/',
    ];
    const many = Array.from({ length: 2500 }, (_, at) => `http://h${at % 70}.test/${at}`);
    await using((store) => {
      for (const url of [...urls, ...many]) enqueue(store, url, 1);
      return store.commit();
    });
    await using(async (store) => {
      expect(urls.map((url) => store.urls.get(url).url)).to.eql(urls);
      expect(store.urls.get('http://a.test/PAGE')).to.equal(undefined);
      expect(new Set(await scanned(store, 'url:'))).to.eql(new Set([...urls, ...many]));
    });
  });

  it('stores a content once, under its best URL on any host, whichever came first', async () => {
    const [worse, better, third] = ['http://a.test/long', 'http://b.test/', 'http://c.test/longer'];
    for (const url of [worse, better, third])
      await using((store, deduplicator) => (deduplicator.put(url, fresh(url), version(url, 'same')), store.commit()));
    await using(async (store) => {
      expect(store.urls.ownerOf('same').key).to.equal(better);
      expect(await scanned(store, copiesPrefix('same'))).to.have.members([worse, third]);
    });
    const records = [...place.records()].map(({ key, kind, target }) => `${key} ${target ?? kind}`);
    expect(records).to.have.members([`${better} page`, `${worse} ${better}`, `${third} ${better}`]);
  });

  it("gives a URL's later records higher numbers, across runs", async () => {
    const url = 'http://a.test/';
    const numbers = [];
    for (const hash of ['a', 'bb', 'ccc']) {
      await using(async (store, deduplicator) => {
        deduplicator.put(url, store.urls.get(url) ?? fresh(url), version(url, hash));
        numbers.push(store.urls.get(url).entrySequence);
        await store.commit();
      });
    }
    expect(numbers[0]).to.be.below(numbers[1]);
    expect(numbers[1]).to.be.below(numbers[2]);
    expect([...place.records()].map(({ sequence }) => sequence)).to.eql([numbers[2]]);
  });

  it('remembers the plan, and the pending tasks until they are done', async () => {
    const plan = {
      seeds: [{ url: 'http://a.test/', scope: 'host' }],
      scope: 'host',
      include: [],
      exclude: ['é'],
      removals: [],
    };
    await using((store) => (store.setPlan(plan), store.setPending({ refresh: 'visiting' }), store.commit()));
    await using((store) => {
      expect([store.plan, store.pending]).to.eql([plan, { rejudge: true, refresh: 'visiting' }]);
      store.setPending({ rejudge: undefined });
      return store.commit();
    });
    await using((store) => void expect(store.pending).to.eql({ refresh: 'visiting' }));
  });
});
