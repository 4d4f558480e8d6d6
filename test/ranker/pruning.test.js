import { expect } from 'chai';
import fc from 'fast-check';
import { readIndexFacts } from '#dist/indexer/index.js';
import { FolderIndexSource } from '#dist/ranker/embedded/FolderIndexSource.js';
import { WEIGHTS } from '#dist/ranker/index.js';
import { parseQuery } from '#dist/ranker/query/parseQuery.js';
import { QueryPlanner } from '#dist/ranker/query/QueryPlanner.js';
import { Synonyms } from '#dist/ranker/query/Synonyms.js';
import { deletionEntry } from '../support/pageLog.js';
import { indexEntries, memoryFolder, page, randomNumbers } from '../support/searching.js';

const STEMS = ['walk', 'talk', 'jump', 'cook', 'paint', 'climb', 'print', 'mark', 'lift', 'melt', 'pack', 'sort'];
const WORDS = STEMS.flatMap((stem) => [stem, `${stem}ing`, `${stem}_x`]);
const AMPLE = 1e9;

/** Pages with skewed words, lengths and links, near-copies and private ones, in several segments with deletions. */
async function generatedIndex() {
  const random = randomNumbers(7);
  const skewed = (count) => Math.floor(random() ** 3 * count);
  const text = (most) => Array.from({ length: 1 + skewed(most) }, () => WORDS[skewed(WORDS.length)]).join(' ');
  const address = (number) => `http://h${number % 5}.test/${number}`;
  // Some groups of copies lie on one host, and one lies on all.
  const copyFor = (number) =>
    number % 2
      ? `<title>copy</title><p>${WORDS.join(' ')}`
      : `<title>own ${number % 5}</title><p>${WORDS.slice(number % 5, 20).join(' ')}`;
  const generate = (number) => {
    const link = `<a href="${address(skewed(3000))}">${text(3)}</a>`;
    const html =
      random() < 0.02
        ? copyFor(number)
        : `<title>${text(4)}</title><h2>${text(3)} ${number}</h2><p>${text(150)} ${link}`;
    return page(address(number), html, { private: random() < 0.05 });
  };
  const data = memoryFolder();
  let next = 0;
  for (const size of [3300, 700, 150]) {
    const deletions = Array.from({ length: next / 25 }, () => deletionEntry(address(Math.floor(random() * next))));
    await indexEntries(data, [...deletions, ...Array.from({ length: size }, () => generate(next++))]);
  }
  return data;
}

describe('pruned search', () => {
  const planner = new QueryPlanner(new Synonyms(), WEIGHTS.query);
  let pruned;
  let exhaustive;
  let forgetful;

  before(async () => {
    const data = await generatedIndex();
    expect(readIndexFacts(data).segments).to.equal(3);
    pruned = new FolderIndexSource(data).acquire().index;
    forgetful = new FolderIndexSource(data, { cacheBytes: 60_000 }).acquire().index;
    exhaustive = new FolderIndexSource(data, { exhaustive: true }).acquire().index;
  });

  const request = (text, isPartial, more) => ({
    query: planner.plan(parseQuery(text), { isPartial, withBoilerplate: false }),
    budget: { left: AMPLE },
    seesPrivate: false,
    limit: 10,
    countUpTo: 0,
    ...more,
  });

  it('returns exactly what exhaustive scoring returns, however little it may cache', async () => {
    const word = fc.constantFrom(...WORDS);
    const item = fc.oneof(
      { weight: 5, arbitrary: word },
      fc.tuple(word, word).chain(([a, b]) => fc.constantFrom(`"${a} ${b}"`, `${a} OR ${b}`, `${a} -${b}`)),
      word.chain((a) => fc.constantFrom(`${a.slice(0, 2)}*`, `intitle:${a}`, 'site:h1.test')),
    );
    const query = fc.array(item, { minLength: 1, maxLength: 4 }).map((items) => items.join(' '));
    const options = fc.record({
      limit: fc.constantFrom(1, 3, 10, 17, 50),
      countUpTo: fc.constantFrom(0, 0, 100, 5000),
      seesPrivate: fc.boolean(),
      countBy: fc.constantFrom([], [], ['host', 'language']),
      groupsByHost: fc.constantFrom(false, false, false, true),
    });
    const property = fc.asyncProperty(query, fc.boolean(), options, async (text, isPartial, more) => {
      const expected = await exhaustive.retrieve(request(text, isPartial, more));
      expect(await pruned.retrieve(request(text, isPartial, more))).to.deep.equal(expected);
      expect(await forgetful.retrieve(request(text, isPartial, more))).to.deep.equal(expected);
    });
    await fc.assert(property, { seed: 5, numRuns: 400 });
  });

  it('groups by host as collapsing the whole ranking would', async () => {
    for (const text of ['walk', 'sort_x melting', '"pack_x sort"', 'copy', 'own', 'copy OR sorting']) {
      const all = await exhaustive.retrieve(request(text, false, { limit: 5000 }));
      const firsts = all.candidates.filter(({ host }, at, hits) => hits.findIndex((hit) => hit.host === host) === at);
      const grouped = await pruned.retrieve(request(text, false, { limit: 3, groupsByHost: true }));
      expect(firsts, text).not.to.be.empty;
      expect(grouped.total, text).to.equal(firsts.length);
      expect(
        grouped.candidates.map(({ id }) => id),
        text,
      ).to.deep.equal(firsts.slice(0, 3).map(({ id }) => id));
    }
  });

  it('leaves out only candidates that score less than is asked for', async () => {
    const { candidates } = await pruned.retrieve(request('talk OR lift', false));
    const above = await pruned.retrieve(request('talk OR lift', false, { leastScore: candidates[3].score }));
    expect(above.candidates).to.deep.equal(candidates.slice(0, 4));
  });

  it('estimates the pages of common words in a row from a sample, and finds those of rare ones', async () => {
    const estimate = async (...words) => {
      const [match, budget] = [{ kind: 'sequence', words }, { left: AMPLE }];
      const [pages] = await pruned.countPages([match], { seesPrivate: true, budget });
      const asked = request('walk', false, { limit: 0, countUpTo: Infinity, seesPrivate: true, collapses: false });
      const { total } = await pruned.retrieve({ ...asked, query: { ...asked.query, match } });
      return { pages, total, saved: budget.left - asked.budget.left };
    };
    const common = await estimate('walk', 'talk');
    expect(common.pages).to.be.closeTo(common.total, common.total * 0.15);
    expect(common.saved).to.be.above(0);
    const rare = await estimate('walk', '3100');
    expect([rare.pages, rare.total]).to.deep.equal([1, 1]);
    expect((await estimate('copy', 'walk')).pages).to.equal(0);
  });

  it('does less work than a search that must visit every match', async () => {
    const work = async (countUpTo) => {
      const asked = request('walk OR sort_x OR melting', false, { countUpTo, limit: 3 });
      await pruned.retrieve(asked);
      return AMPLE - asked.budget.left;
    };
    expect(await work(0)).to.be.below(await work(Infinity));
  });

  it('stops when the budget is spent, and says that the count is not exact', async () => {
    const asked = request('walk', false, { countUpTo: 5000, budget: { left: 2000 } });
    const { candidates, total, totalExact } = await pruned.retrieve(asked);
    expect(candidates).to.have.length(10);
    expect(total).to.be.within(10, 2000);
    expect(totalExact).to.equal(false);
  });
});
