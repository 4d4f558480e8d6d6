import { expect } from 'chai';
import { crawledBusySite, totalOfRounds } from '../support/busySite.js';

const PAGES = 5000;
const percent = (share) => `${(share * 100).toFixed(1)}%`;

async function measure(lastmod, roundsToLearn, rounds) {
  const site = await crawledBusySite({ pages: PAGES, lastmod });
  await totalOfRounds(site, roundsToLearn);
  const { changed, found, highestCost } = await totalOfRounds(site, rounds);
  console.log(`    ${found} of ${changed} found (${percent(found / changed)}), with at most ${percent(highestCost)}`);
  return { share: found / changed, highestCost };
}

describe('crawling: quick rounds on a large, busy site', () => {
  it('finds every change that a truthful sitemap announces, with 3% of the requests', async () => {
    const { share, highestCost } = await measure('truthful', 0, 3);
    expect(share).to.equal(1);
    expect(highestCost).to.be.at.most(0.03);
  });

  it('learns to find most changes without one, with a fifth of the requests', async () => {
    const { share, highestCost } = await measure(undefined, 15, 5);
    expect(share).to.be.at.least(0.9);
    expect(highestCost).to.be.at.most(0.2);
  });
});
