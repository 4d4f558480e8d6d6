import { expect } from 'chai';
import { SITE_SIGNALS } from '#dist/indexer/index.js';
import { RANKING_SIGNALS } from '#dist/ranker/index.js';
import { collapse } from '#dist/ranker/pipeline/collapse.js';
import { fuse } from '#dist/ranker/pipeline/fuse.js';
import { page, searchable } from '../support/searching.js';
import { stage } from '../support/stage.js';

/** All that the file of a new signal holds. */
const drafts = {
  name: 'drafts',
  score: ({ page: { url } }, retrievalScore) => (url.includes('/drafts/') ? -retrievalScore / 2 : 0),
};

describe('a new ranking signal', () => {
  let index;
  before(async () => {
    const others = Array.from({ length: 70 }, (_, n) => page(`${n % 3 ? 'p' : 'drafts/'}${n}`, `vole number${n}`));
    index = await searchable([page('drafts/a', 'otter otter'), page('b', 'An otter swims'), ...others]);
  });
  afterEach(() => RANKING_SIGNALS.includes(drafts) && RANKING_SIGNALS.pop());

  it('takes one entry to reorder the results, and is explained', async () => {
    expect(await index.ranked('otter', { size: 1 })).to.eql(['drafts/a']);
    RANKING_SIGNALS.push(drafts);
    expect(await index.ranked('otter', { size: 1 })).to.eql(['b']);
    const { score, explanation } = (await index.search('otter', { explain: true })).results[1];
    const { words, proximity, wholeName, pageRank, signals } = explanation;
    const { score: added } = signals.find(({ name }) => name === 'drafts');
    expect(added).to.be.below(0);
    expect(words[0].score + proximity + wholeName + pageRank.score + added).to.be.closeTo(score, stage.scorePrecision);
  });

  it('can score by what a site-wide signal found for the page', async () => {
    const depth = {
      name: 'depth',
      version: 1,
      fallback: 0,
      async compute(site) {
        const depths = new Float64Array(site.pages.size);
        for await (const [number, { url }] of site.pages.labels()) depths[number] = url.split('/').length - 4;
        return depths;
      },
    };
    SITE_SIGNALS.push(depth);
    RANKING_SIGNALS.push({ name: 'shallow', score: ({ signals }) => -10 * signals.depth });
    try {
      const { search } = await searchable({ 'a/b/c': 'otter otter otter', 'a/b': 'otter otter', a: 'An otter swims' });
      const { results } = await search('otter', { explain: true });
      expect(results.map(({ explanation }) => Math.abs(explanation.signals.at(-1).score))).to.eql([0, 10, 20]);
    } finally {
      SITE_SIGNALS.pop();
      RANKING_SIGNALS.pop();
    }
  });

  it('lets paging neither repeat nor skip a result', async () => {
    RANKING_SIGNALS.push(drafts);
    const pages = await Promise.all([1, 2, 3, 4].map((number) => index.ranked('vole', { page: number, size: 20 })));
    expect(pages.flat())
      .to.have.length(70)
      .and.eql(await index.ranked('vole', { size: 100 }));
  });
});

describe('the stages after retrieval', () => {
  const hit = (id, score, host, duplicateGroup = 0) => ({
    id,
    score,
    host,
    duplicateGroup,
    groupMatches: 2,
    hostResults: 2,
  });
  const ids = (hits) => hits.map(({ id }) => id);

  it('add what meaning found to a page, or to its best copy where results are collapsed', () => {
    const close = (score, ...parts) => ({ ...hit(...parts), meaning: { score, mark: 0 } });
    const rankings = [
      [hit(1, 5, 'a', 7), hit(2, 4, 'a')],
      [close(2, 2, 4, 'a'), close(4, 3, 3, 'b', 7), close(1, 4, 0, 'b')],
    ];
    expect(ids(fuse(rankings, true))).to.eql([1, 2, 4]);
    expect(ids(fuse(rankings, false))).to.eql([3, 2, 1, 4]);
  });

  it('count a duplicate group for the host of its best page alone', () => {
    expect(ids(collapse([hit(1, 4, 'a'), hit(2, 3, 'a', 7), hit(3, 2, 'b', 7), hit(4, 1, 'b')], true))).to.eql([1, 4]);
  });
});

describe('counts by a keyword field', () => {
  it('are given for any field of the schema, and refused for another name', async () => {
    const { search } = await searchable({ a: 'An otter', b: 'Two otters' });
    expect((await search('otter', { countBy: ['type'] })).counts).to.eql({ type: [{ value: 'html', count: 2 }] });
    expect(await search('otter', { countBy: ['colour'] }).catch((error) => error.parameter)).to.equal('countBy');
  });
});
