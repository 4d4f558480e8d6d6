import { expect } from 'chai';
import { fitChangeRates } from '#dist/crawler/frontier/freshness/changeRates.js';
import { pickRevisits } from '#dist/crawler/frontier/freshness/pickRevisits.js';

const HOUR_MS = 3_600_000;
const pagesOf = (count, changes, more = {}) =>
  Array.from({ length: count }, () => ({ depth: 2, changes, watchedMs: 100 * HOUR_MS, waitedMs: HOUR_MS, ...more }));
const withKeys = (pages) => pages.map((page, at) => ({ ...page, key: String(at) }));
const pickedOf = (pages) => pickRevisits(pages).revisits.map(([key]) => pages[key]);

describe('crawling: the choice of revisits', () => {
  it("trusts a page's own history more on a host whose pages differ", () => {
    const [quiet] = pagesOf(1, 0);
    const perHundredHours = (pages) => fitChangeRates(pages)(quiet) * 100 * HOUR_MS;
    expect(perHundredHours(pagesOf(1000, 1))).to.be.within(0.8, 1);
    expect(perHundredHours([...pagesOf(980, 0), ...pagesOf(20, 50)])).to.be.within(0.001, 0.05);
  });

  it('expects most of shallow pages, until the host shows otherwise', () => {
    const [shallow, deep] = [1, 3].map((depth) => ({ depth, changes: 0, watchedMs: 0 }));
    const atFirst = fitChangeRates([shallow, deep]);
    expect(atFirst(shallow)).to.be.above(atFirst(deep));
    const later = fitChangeRates([...pagesOf(50, 0, { depth: 1 }), ...pagesOf(50, 2, { depth: 3 })]);
    expect(later(shallow)).to.be.below(later(deep));
  });

  it('does not pass over busy pages for those whose last visit has no time', () => {
    const pages = withKeys([
      ...pagesOf(980, 0, { watchedMs: 0, waitedMs: undefined }),
      ...pagesOf(10, 0),
      ...pagesOf(10, 50),
    ]);
    expect(pickedOf(pages)).to.include.members(pages.slice(-10));
  });

  it('gives each quiet page its turn, though the busy ones could use every visit', () => {
    const pages = withKeys([...pagesOf(200, 100), ...pagesOf(800, 0)]);
    const unseen = new Set(pages);
    for (let round = 0; round < 35; round++) {
      const picked = pickedOf(pages);
      expect(new Set(picked).size).to.equal(180);
      for (const page of pages) page.waitedMs += HOUR_MS;
      for (const page of picked) {
        page.waitedMs = HOUR_MS;
        unseen.delete(page);
      }
    }
    expect(unseen.size).to.equal(0);
  });
});
