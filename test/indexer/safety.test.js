import { join } from 'node:path';
import { expect } from 'chai';
import { DamagedDataError, readWholeFile, UnknownFormatError, writeSyncedFile } from '#dist/common/index.js';
import { checkIndex, Indexer } from '#dist/indexer/index.js';
import { FaultyFileSystem } from '../support/FaultyFileSystem.js';
import { aliasEntry, appendToLog, deletionEntry } from '../support/pageLog.js';
import { answersTo, memoryFolder, page, searcherOver, urlOf } from '../support/searching.js';

const QUERIES = ['otter', 'stoat', '"river otter"', 'menu', 'next'];
const animalPage = (number, animal) =>
  page(
    `p${number}`,
    `<title>${number}</title><p>river ${animal} ${number} <a href=/old>next</a>${number > 1 ? '<p>otter menu' : ''}`,
  );
const rejection = (promise) =>
  promise.then(
    () => undefined,
    (error) => error,
  );

/** An index of four pages, and a log that goes on to change, delete and add pages, and to bring a template. */
async function halfIndexed() {
  const data = memoryFolder(new FaultyFileSystem());
  await appendToLog(
    data,
    [0, 1, 2, 3].map((number) => animalPage(number, 'otter')),
  );
  await new Indexer(data).update();
  const added = [4, 5, 6].map((number) => animalPage(number, 'stoat'));
  await appendToLog(data, [
    animalPage(0, 'stoat'),
    deletionEntry(urlOf('p1')),
    aliasEntry(urlOf('old'), urlOf('p2')),
    ...added,
  ]);
  return data;
}

const copyOf = async (data, keptShare) => memoryFolder(await data.fileSystem.afterPowerCut(keptShare));
const filesIn = (data, folder = data.index) => data.fileSystem.list(folder).map((name) => join(folder, name));
const dataFiles = (data) => filesIn(data).filter((path) => !path.includes('manifest'));
const newestManifest = (data) =>
  filesIn(data)
    .filter((path) => path.includes('manifest-'))
    .sort()
    .at(-1);

async function rewrite(data, path, change) {
  await writeSyncedFile(data.fileSystem, path, [change(readWholeFile(data.fileSystem, path))]);
}

const flipByte = (share) => (bytes) => {
  bytes[Math.floor((bytes.length - 1) * share)] ^= 0x10;
  return bytes;
};

describe('the index, when things go wrong', () => {
  let start;
  let finished;
  let expected;
  before(async () => {
    start = await halfIndexed();
    finished = await copyOf(start);
    await new Indexer(finished).update();
    expected = await answersTo(finished, QUERIES);
  });

  for (const options of [{}, { rebuild: true }]) {
    it(`survives a full disk or a power cut at each write of ${options.rebuild ? 'a rebuild' : 'an update'}`, async () => {
      const update = (data) => new Indexer(data, { batchBytes: 400 }).update(options);
      let write = 1;
      for (; ; write++) {
        const data = await copyOf(start);
        data.fileSystem.failFromWrite(write);
        const error = await rejection(update(data));
        if (!data.fileSystem.hasFailed) break;
        expect(error?.code).to.be.oneOf(['ENOSPC', undefined]);
        const outcomes = [await copyOf(data, 0), await copyOf(data, 0.5), data];
        data.fileSystem.recover();
        for (const outcome of outcomes) {
          expect(checkIndex(outcome), `write ${write}`).to.deep.equal([]);
          expect(await searcherOver(outcome).found('river')).to.include.members(['p0', 'p2', 'p3']);
          await update(outcome);
          expect(await answersTo(outcome, QUERIES), `write ${write}`).to.deep.equal(expected);
          expect(dataFiles(outcome)).to.have.length(dataFiles(finished).length);
        }
      }
      expect(write).to.be.above(25);
    });
  }

  it('goes on from its last checkpoint after a stop', async () => {
    const data = await copyOf(start);
    const stop = new AbortController();
    const onProgress = ({ done }) => done === 4 && stop.abort();
    const indexer = new Indexer(data, { batchBytes: 1 });
    expect(await rejection(indexer.update({ signal: stop.signal, onProgress }))).to.equal(stop.signal.reason);
    expect((await indexer.update()).indexed).to.equal(2);
    expect(await answersTo(data, QUERIES)).to.deep.equal(expected);
  });

  it('reports damage to any file, never serves it, and is restored by a rebuild', async () => {
    const paths = [newestManifest(finished), ...dataFiles(finished)];
    const harms = [...[0, 0.3, 0.6, 0.9, 0.98].map(flipByte), (bytes) => bytes.subarray(0, -9), () => Buffer.alloc(0)];
    for (const path of paths) {
      for (const harm of harms) {
        const data = await copyOf(finished);
        await rewrite(data, path, harm);
        expect(checkIndex(data).join(), path).to.include(path).and.include('--rebuild');
        const answers = await answersTo(data, QUERIES).catch((error) => error);
        if (!(answers instanceof DamagedDataError)) expect(answers).to.deep.equal(expected);
        await new Indexer(data).update({ rebuild: true });
        expect(checkIndex(data)).to.deep.equal([]);
        expect(await answersTo(data, QUERIES)).to.deep.equal(expected);
      }
    }
  });

  it('reports a missing file', async () => {
    const data = await copyOf(finished);
    await data.fileSystem.remove(filesIn(data).find((path) => path.endsWith('.segment')));
    expect(checkIndex(data).join()).to.include('is missing');
    expect(await rejection(new Indexer(data).update())).to.be.instanceOf(DamagedDataError);
  });

  it('refuses an unknown format version, and touches nothing', async () => {
    const data = await copyOf(start);
    await rewrite(data, newestManifest(data), (bytes) =>
      Buffer.from(String(bytes).replace('"version":2', '"version":99')),
    );
    const { writes } = data.fileSystem;
    for (const rebuild of [false, true]) {
      expect(await rejection(new Indexer(data).update({ rebuild }))).to.be.instanceOf(UnknownFormatError);
    }
    expect(await rejection(answersTo(data, QUERIES))).to.be.instanceOf(UnknownFormatError);
    expect(data.fileSystem.writes).to.equal(writes);
  });

  it('skips and reports a damaged block of the page log', async () => {
    const data = await copyOf(start);
    await rewrite(
      data,
      filesIn(data, data.pages)
        .filter((path) => path.endsWith('.log'))
        .sort()
        .at(-1),
      flipByte(1),
    );
    const { pages, problems } = await new Indexer(data).update();
    expect(pages).to.equal(4);
    expect(problems).to.have.length(1);
    expect(problems[0]).to.include('damaged records');
  });

  it('starts again when the page log is another one', async () => {
    const data = await copyOf(finished);
    for (const path of filesIn(data, data.pages)) await data.fileSystem.remove(path);
    await appendToLog(data, [page('new', 'mink')]);
    expect(checkIndex(data)).to.have.length(1);
    expect(await new Indexer(data).update()).to.include({ pages: 1, rebuilt: true });
  });
});
