import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import fc from 'fast-check';
import { DataFolder, quantise, signBits } from '#dist/common/index.js';
import {
  checkVectors,
  FolderPageListing,
  FolderVectorSource,
  FolderVectorStore,
  VectorIndexer,
} from '#dist/indexer/index.js';
import { bestBySignProduct } from '#dist/indexer/vectors/folder/signProducts.js';
import { SignTable } from '#dist/indexer/vectors/folder/SignTable.js';
import { FaultyFileSystem } from '../support/FaultyFileSystem.js';
import { temporaryFolder } from '../support/folders.js';
import { appendToLog, deletionEntry } from '../support/pageLog.js';
import { indexEntries, memoryFolder, nameOf, page, urlOf } from '../support/searching.js';
import { toyModels, toyVector } from '../support/toyModel.js';

const indexerOver = (data, models = toyModels()) =>
  new VectorIndexer(
    new FolderPageListing(data),
    new FolderVectorStore(data),
    { model: 'toy/one', threads: 1, selectors: { keep: [], drop: [] } },
    models,
  );
const sections = (count) => Array.from({ length: count }, (_, at) => `<h2>Part ${at}</h2><p>Text ${at}`).join('');
const PAGES = [page('baby', '<p>A baby'), page('long', `${sections(70)}<h2>End</h2><p>An otter`)];

async function nearestTo(data, text) {
  const source = new FolderVectorSource(data);
  const index = await source.acquire();
  const [{ key }] = await index.nearest(toyVector(text), 1);
  index.release();
  source.close();
  return nameOf(key);
}

describe('the vectors of a data folder', () => {
  it('survive a full disk or a power cut at each write, and what was saved is not embedded again', async () => {
    let spared = 0;
    for (let write = 1, hasFailed = true; hasFailed; write++) {
      const disk = new FaultyFileSystem();
      await appendToLog(memoryFolder(disk), PAGES);
      disk.failFromWrite(write);
      await indexerOver(memoryFolder(disk))
        .update()
        .catch((error) => expect(error.code).to.equal('ENOSPC'));
      hasFailed = disk.hasFailed;
      const data = memoryFolder(await disk.afterPowerCut(write % 2 ? 0 : 0.5));
      expect(checkVectors(data)).to.eql([]);
      const { embedded } = await indexerOver(data).update();
      if (hasFailed && embedded > 0 && embedded < 72) spared++;
      expect([await nearestTo(data, 'river'), await nearestTo(data, 'parental')], `write ${write}`).to.eql([
        'long',
        'baby',
      ]);
    }
    expect(spared).to.be.above(0);
  });

  it('are untouched by a rebuild, verified to the byte, and gone from the disk with their page', async () => {
    const data = new DataFolder(temporaryFolder());
    await indexEntries(data, PAGES);
    await indexerOver(data).update();
    await indexEntries(data, [], {}, { rebuild: true });
    expect(await indexerOver(data).update()).to.include({ pages: 0, embedded: 0 });

    const folder = join(data.root, 'vectors');
    const files = () => readdirSync(folder).filter((name) => /\.(?:vectors|pages)$/.test(name));
    for (const name of files()) {
      const intact = readFileSync(join(folder, name));
      for (const at of fc.sample(fc.nat(intact.length - 1), { seed: 1, numRuns: 15 })) {
        writeFileSync(
          join(folder, name),
          intact.map((byte, index) => (index === at ? byte ^ 4 : byte)),
        );
        expect(checkVectors(data).join(), `byte ${at}`).to.include(`${name} is damaged`);
      }
      writeFileSync(join(folder, name), intact);
    }

    const traces = [Buffer.from(quantise(toyVector('baby')).buffer), urlOf('baby')];
    const found = () => traces.map((trace) => files().some((name) => readFileSync(join(folder, name)).includes(trace)));
    expect(found()).to.eql([true, true]);
    await appendToLog(data, [deletionEntry(urlOf('baby'))]);
    await indexerOver(data).purge();
    expect([found(), checkVectors(data), await nearestTo(data, 'river')]).to.eql([[false, false], [], 'long']);
  });

  it('are scanned for the same distances as a plain count of bits gives', () => {
    const bitsOf = (word) => (word >>> 0).toString(2).replaceAll('0', '').length;
    const tables = fc.integer({ min: 1, max: 40 }).chain((words) => {
      const vector = fc.oneof(
        fc.int32Array({ minLength: words, maxLength: words }),
        fc.constantFrom(0, -1).map((word) => new Int32Array(words).fill(word)),
      );
      return fc.array(vector, { minLength: 2, maxLength: 60, size: 'max' });
    });
    // Passages may share a row, and may be more than the kernel takes at once.
    const passageLists = fc.oneof(fc.uint8Array({ maxLength: 80 }), fc.uint8Array({ maxLength: 3000, size: 'max' }));
    const counts = fc.oneof(fc.integer({ min: 1, max: 20 }), fc.integer({ min: 1, max: 3000 }));
    fc.assert(
      fc.property(tables, passageLists, counts, fc.nat(3), ([query, ...vectors], passages, count, margin) => {
        const table = new SignTable(vectors.length, 32 * query.length);
        vectors.forEach((vector, row) => table.bits.set(vector, row * query.length));
        const rows = Uint32Array.from(passages, (number) => number % vectors.length);
        const distances = vectors.map((vector) => vector.reduce((sum, word, at) => sum + bitsOf(word ^ query[at]), 0));
        const inRange = (passage) => passage >= margin && passage < rows.length - margin;
        const found = table.nearest(query, rows, margin, rows.length - margin, count);
        const best = (some) =>
          some
            .map((passage) => distances[rows[passage]])
            .sort((a, b) => a - b)
            .slice(0, count);
        expect(best(found)).to.eql(best([...rows.keys()].filter(inRange)));
        expect([...new Set(found)].filter(inRange)).to.have.length(found.length);
      }),
      { seed: 2, numRuns: 200 },
    );
  });

  it('are narrowed to those that a plain product with their signs puts first', () => {
    const vectors = fc.array(fc.int8Array({ minLength: 64, maxLength: 64 }), { minLength: 2, maxLength: 30 });
    fc.assert(
      fc.property(vectors, fc.integer({ min: 1, max: 10 }), ([query, ...stored], count) => {
        const productOf = (row) => query.reduce((sum, number, at) => sum + (stored[row][at] > 0 ? number : 0), 0);
        const productsOf = (some) => some.map(productOf).sort((a, b) => b - a);
        const bits = Int32Array.from(stored.flatMap((vector) => [...signBits(vector)]));
        const all = [...stored.keys()];
        const found = bestBySignProduct(Float32Array.from(query), bits, Uint32Array.from(all), all, count);
        expect(productsOf(found)).to.eql(productsOf(all).slice(0, count));
      }),
      { seed: 3, numRuns: 100 },
    );
  });
});
