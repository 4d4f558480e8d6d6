import { expect } from 'chai';
import fc from 'fast-check';
import { MemoryFileSystem, urlKey } from '#dist/common/index.js';
import { readIndexFacts, readPageFacts } from '#dist/indexer/index.js';
import { Spill } from '#dist/indexer/support/Spill.js';
import { aliasEntry } from '../support/pageLog.js';
import { indexEntries, memoryFolder, page, urlOf } from '../support/searching.js';

const linking = (name, targets) =>
  page(name, `<title>${name}</title>${targets.map((target) => `<a href="/${target}">to</a>`).join(' ')}`);
const factsOf = (data, name) => readPageFacts(data, urlKey(urlOf(name)));

/** The textbook iteration, in which a page without links has one to every page. */
function referenceRanks(graph) {
  const targets = graph.map((links, from) => [...new Set(links)].filter((to) => to !== from && to < graph.length));
  let ranks = graph.map(() => 1);
  for (let round = 0; round < 300; round++) {
    const share = (from, to) =>
      targets[from].length === 0 ? 1 / graph.length : targets[from].includes(to) / targets[from].length;
    ranks = ranks.map((_, to) => 0.15 + 0.85 * ranks.reduce((sum, rank, from) => sum + rank * share(from, to), 0));
  }
  return ranks;
}

describe('the link pass', () => {
  it('converges on PageRank, with dangling pages and links that lead nowhere', async () => {
    const graphs = fc.array(fc.array(fc.nat(9), { maxLength: 4 }), { minLength: 1, maxLength: 9 });
    const property = fc.asyncProperty(graphs, async (graph) => {
      const data = memoryFolder();
      await indexEntries(
        data,
        graph.map((links, number) => linking(String(number), links)),
        { batchBytes: 300 },
      );
      referenceRanks(graph).forEach((rank, number) =>
        expect(factsOf(data, String(number)).rank.pageRank).to.be.closeTo(rank, 1e-4),
      );
    });
    await fc.assert(property, { seed: 8, numRuns: 30 });
  });

  it('credits links to redirects and copies to their target, once for each page', async () => {
    const data = memoryFolder();
    const alias = (from, to) => aliasEntry(urlOf(from), urlOf(to));
    const aliases = [alias('old', 'older'), alias('older', 'c'), alias('ping', 'pong'), alias('pong', 'ping')];
    await indexEntries(data, [
      linking('a', ['old', 'c', 'ping']),
      linking('b', ['older']),
      linking('c', ['old']),
      ...aliases,
    ]);
    expect(factsOf(data, 'c')).to.include({ isAlias: false, sequence: 3 });
    expect(factsOf(data, 'c').rank).to.include({ incomingLinks: 2, place: 1, of: 3 });
    expect(factsOf(data, 'a').rank).to.include({ incomingLinks: 0, place: 2 });
    expect(factsOf(data, 'old')).to.include({ isAlias: true, url: urlOf('c') });
    expect(factsOf(data, 'ping')).to.equal(undefined);

    const facts = readIndexFacts(data, 1);
    expect(facts).to.include({ pages: 3, segments: 1, sequence: 7, isFinished: true });
    expect(facts.topPages.map(({ title }) => title)).to.deep.equal(['c']);
    expect(facts.hosts[0]).to.include({ host: 's.test', pages: 3 }).and.have.property('pageRank').closeTo(3, 1e-5);
  });

  it('keeps what is past its memory budget in a scratch file, and removes that', async () => {
    const fileSystem = new MemoryFileSystem();
    const spill = new Spill(fileSystem, '/index/scratch', 3);
    const chunks = [[1, 2], [3, 4, 5], [6], [7, 8]];
    for (const chunk of chunks) await spill.add(Uint8Array.from(chunk));
    expect(fileSystem.openForReading('/index/scratch').size()).to.equal(5);
    expect([...spill.chunks()].map((chunk) => [...chunk])).to.have.deep.members(chunks);
    await spill.discard();
    expect(fileSystem.list('/index')).to.deep.equal([]);
  });
});
