import { join } from 'node:path';
import { expect } from 'chai';
import { readWholeFile } from '#dist/common/index.js';
import { Indexer, readIndexFacts } from '#dist/indexer/index.js';
import { chooseMerge } from '#dist/indexer/embedded/merging/mergePolicy.js';
import { NoIndexError } from '#dist/ranker/index.js';
import { eventually } from '../support/cli.js';
import { appendToLog, deletionEntry } from '../support/pageLog.js';
import {
  answersTo,
  indexEntries,
  memoryFolder,
  page,
  randomNumbers,
  searchable,
  searcherOver,
  urlOf,
} from '../support/searching.js';

const numbered = (count, from = 0) =>
  Array.from({ length: count }, (_, n) => page(`p${from + n}`, `otter ${from + n}`));
const segmentFiles = (data) => data.fileSystem.list(data.index).filter((name) => name.endsWith('.segment'));

describe('updating an index', () => {
  it('reads only what is new, and leaves a large segment as it is', async () => {
    const { data, found } = await searchable(numbered(40));
    const [large] = segmentFiles(data);
    const report = await indexEntries(data, [
      page('p1', 'stoat'),
      deletionEntry(urlOf('p2')),
      page('new', 'stoat too'),
    ]);
    expect(report).to.include({ pages: 40, indexed: 2, removed: 1, segments: 2 });
    expect(segmentFiles(data)).to.include(large);
    expect(await found('stoat')).to.deep.equal(['new', 'p1']);
    expect(await found('otter')).to.have.length(38);
    expect(await new Indexer(data).update()).to.include({ indexed: 0, removed: 0 });
  });

  it('keeps few segments over many increments', async () => {
    const data = memoryFolder();
    for (let step = 0; step < 60; step++)
      expect((await indexEntries(data, numbered(1, step))).segments).to.be.at.most(4);
  });

  it('merges no segments past the largest size', () => {
    const sized = (size) => ({ size, liveCount: size, file: { bytes: size } });
    expect(chooseMerge([1e5, 1e5, 1e5].map(sized), 'finish')).to.deep.equal([]);
    expect(chooseMerge([1e5, 5e4, 4e4].map(sized), 'finish').map(({ size }) => size)).to.deep.equal([5e4, 4e4]);
  });

  it('purges every trace of a deleted page from the disk', async () => {
    const { data } = await searchable([
      page('http://gone.test/x', `<title>zyxwv</title><a href="${urlOf('p1')}">qponm</a>`),
      ...numbered(40),
    ]);
    const traces = () => {
      const disk = Buffer.concat(
        data.fileSystem.list(data.index).map((name) => readWholeFile(data.fileSystem, join(data.index, name))),
      );
      return ['yxwv', 'ponm', 'gone.test'].filter((text) => disk.includes(text));
    };
    await indexEntries(data, [deletionEntry('http://gone.test/x')]);
    expect(traces()).to.have.length(3);
    expect(await new Indexer(data).update({ purge: true })).to.include({ pages: 40 });
    expect(traces()).to.deep.equal([]);
  });

  it('parses again the pages of another extractor', async () => {
    const stale = { ...page('p1', 'otter', { extractor: 0 }), parsed: page('p1', 'stoat').parsed };
    expect(await (await searchable([stale])).found('stoat')).to.deep.equal([]);
    expect(await (await searchable([stale])).found('otter')).to.deep.equal(['p1']);
  });

  it('cuts short and names a page of endless distinct words', async () => {
    const data = memoryFolder();
    const noise = Array.from({ length: 510_000 }, (_, n) => n).join(' ');
    const { problems } = await indexEntries(data, [page('noise', `otter ${noise} stoat`), page('p1', 'stoat')]);
    expect(problems.join()).to.include(urlOf('noise'));
    expect(await searcherOver(data).found('otter')).to.deep.equal(['noise']);
    expect(await searcherOver(data).found('stoat')).to.deep.equal(['p1']);
  });

  it('builds the same index in threads as without', async () => {
    const random = randomNumbers(1);
    const text = () => Array.from({ length: 300 }, () => Math.floor(random() ** 2 * 9000).toString(36)).join(' ');
    const entries = Array.from({ length: 500 }, (_, n) => page(`p${n}`, `${text()} <a href=/p${n >> 1}>a1 ${n}</a>`));
    const [threaded, plain] = [memoryFolder(), memoryFolder()];
    await indexEntries(threaded, entries, { threads: 2, batchBytes: 140_000 });
    await indexEntries(plain, entries, { batchBytes: 10_000 });
    const queries = ['a1', '0 1', '"0 0"', 'b*'];
    expect(await answersTo(threaded, queries)).to.deep.equal(await answersTo(plain, queries));
  });
});

describe('following the page log', () => {
  it('waits for a crawl, publishes new pages before their link pass, and finishes on request', async () => {
    const data = memoryFolder();
    const { found, search } = searcherOver(data);
    const finish = new AbortController();
    const following = new Indexer(data).follow({ finish: finish.signal, pollMs: 5 });
    try {
      expect(await search('otter').catch((error) => error)).to.be.instanceOf(NoIndexError);
      await appendToLog(data, [page('p1', 'otter')]);
      await eventually(() => readIndexFacts(data));
      await appendToLog(data, [page('p2', '<a href=/p1>stoat</a>')]);
      await eventually(async () => (await found('stoat')).includes('p2'));
    } finally {
      finish.abort();
    }
    expect(await following).to.include({ pages: 2 });
    expect(await found('stoat')).to.deep.equal(['p1', 'p2']);
    expect(readIndexFacts(data).isFinished).to.equal(true);
  });

  it('ends at a signal, even with no page log', async () => {
    expect(await new Indexer(memoryFolder()).follow({ signal: AbortSignal.timeout(10), pollMs: 5 })).to.equal(
      undefined,
    );
  });
});

describe('a search service', () => {
  it("serves the manual's index until the user has a crawl", async () => {
    const data = memoryFolder();
    const { search, service } = searcherOver(data);
    expect(await service.state()).to.equal(undefined);
    await indexEntries(data.manual(), [page('manual', 'otter')]);
    expect(await search('otter')).to.include({ total: 1, isManual: true });
    await appendToLog(data, numbered(2));
    expect(await search('otter').catch((error) => error)).to.be.instanceOf(NoIndexError);
    await new Indexer(data).update();
    expect(await search('otter')).to.include({ total: 2, isManual: false });
  });
});
