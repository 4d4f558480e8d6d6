import { readFileSync, writeFileSync } from 'node:fs';
import { expect } from 'chai';
import fc from 'fast-check';
import { DataFolder, MemoryFileSystem, PageLogReader, PageLogWriter } from '#dist/common/index.js';
import { filesIn } from '../../support/crawling.js';
import { temporaryFolder } from '../../support/folders.js';
import { appendToLog, deletionEntry, pageEntry } from '../../support/pageLog.js';

const url = (number) => `http://s.test/${number}`;
const pages = (count) => Array.from({ length: count }, (_, number) => pageEntry(url(number), `<p>page ${number}`));
const sequencesOf = (reader, options) => [...reader.read(options)].map(({ sequence }) => sequence);

describe('the page log', () => {
  it('gives back what was appended, from any position, and by number', async () => {
    const data = new DataFolder(temporaryFolder());
    for (const entry of pages(5)) await appendToLog(data, [entry], { fileBytes: 400 });
    const reader = new PageLogReader(data);
    expect(sequencesOf(reader, { after: 1, through: 4 })).to.eql([2, 3, 4]);
    expect(reader.get(4).raw.toString()).to.equal('<p>page 3');
    expect(reader.get(6)).to.equal(undefined);
  });

  it('shows a record only once it is published, and after a crash only if it was committed', async () => {
    const data = new DataFolder(temporaryFolder());
    const writer = await PageLogWriter.open(data, { fileBytes: 1 });
    for (const entry of pages(3)) {
      writer.append(entry);
      await writer.sync();
    }
    await writer.close();
    const reader = new PageLogReader(data);
    expect(sequencesOf(reader)).to.eql([]);
    await appendToLog(data, [deletionEntry(url(0))], { committedSequence: 2 });
    expect([...reader.read()].map(({ kind }) => kind)).to.eql(['page', 'page', 'deletion']);
  });

  it('lets a reader go on while the files ahead of it are rewritten', async () => {
    const data = new DataFolder(temporaryFolder());
    for (let file = 0; file < 3; file++) await appendToLog(data, pages(2), { fileBytes: 1 });
    const records = new PageLogReader(data).read({ onDamage: ({ path }) => expect.fail(path) });
    records.next();
    const writer = await PageLogWriter.open(data);
    await writer.reclaim(({ sequence }) => (sequence < 6 ? 'drop' : 'keep'));
    await writer.close();
    expect([...records].map(({ sequence }) => sequence)).to.eql([2, 6]);
  });

  it('packs what was written page by page into full blocks, unless that would hide damage', async () => {
    const written = async () => {
      const data = new DataFolder(temporaryFolder());
      for (const entry of pages(40)) await appendToLog(data, [entry]);
      return data;
    };
    const repacked = async (data) => {
      const writer = await PageLogWriter.open(data, { fileBytes: 20_000 });
      await writer.repack('all');
      await writer.close();
      return new PageLogReader(data);
    };
    const contentsOf = (reader) => [...reader.read()].map(({ sequence, key, raw }) => `${sequence} ${key} ${raw}`);
    const [intact, damaged] = [await written(), await written()];
    const before = new PageLogReader(intact);
    const [contents, { bytes }] = [contentsOf(before), before.position()];
    const after = await repacked(intact);
    expect(contentsOf(after)).to.eql(contents);
    expect(after.position().bytes).to.be.below(bytes / 4);

    const [log] = filesIn(damaged.pages).filter((path) => path.endsWith('.log'));
    writeFileSync(log, readFileSync(log).fill(0, 2000, 2010));
    const damage = [];
    expect(sequencesOf(await repacked(damaged), { onDamage: ({ path }) => damage.push(path) }).length).to.be.within(
      38,
      39,
    );
    expect(damage).to.include(log);
  });

  it('agrees with a plain list through appends, reopenings and reclaiming', async () => {
    const step = fc.oneof(
      fc.record({ append: fc.integer({ min: 1, max: 4 }) }),
      fc.record({ eraseEvery: fc.integer({ min: 1, max: 3 }) }),
    );
    await fc.assert(
      fc.asyncProperty(fc.array(step, { maxLength: 12 }), async (steps) => {
        const data = new DataFolder('data', new MemoryFileSystem());
        const reader = new PageLogReader(data);
        let model = [];
        let last = 0;
        for (const { append = 0, eraseEvery } of steps) {
          const writer = await PageLogWriter.open(data, { fileBytes: 600, committedSequence: last });
          for (const entry of pages(append)) model.push(writer.append(entry));
          await writer.sync();
          await writer.publish();
          if (eraseEvery) await writer.reclaim(({ sequence }) => (sequence % eraseEvery === 0 ? 'erase' : 'keep'));
          if (eraseEvery) model = model.filter((sequence) => sequence % eraseEvery !== 0);
          await writer.close();
          last += append;
          expect(reader.position().lastSequence).to.equal(last);
          expect(sequencesOf(reader, { onDamage: ({ path }) => expect.fail(path) })).to.eql(model);
          for (let sequence = 1; sequence <= last; sequence++)
            expect(reader.get(sequence) !== undefined).to.equal(model.includes(sequence));
        }
      }),
      { seed: 3, numRuns: 60 },
    );
  });
});
