import { expect } from 'chai';
import { crawledBusySite, totalOfRounds } from '../support/busySite.js';

const PAGES = 5000;
const percent = (share) => `${(share * 100).toFixed(1)}%`;

async function measure(site, label, rounds) {
  const { changed, found, highestCost } = await totalOfRounds(site, rounds);
  console.log(
    `    ${label}: ${found} of ${changed} (${percent(found / changed)}), at a cost of ${percent(highestCost)}`,
  );
  return { share: found / changed, highestCost };
}

describe('crawling: quick rounds on a large, busy site', () => {
  it('finds every change that a truthful sitemap announces, with 3% of the requests', async () => {
    const site = await crawledBusySite({ pages: PAGES, lastmod: 'truthful' });
    const { share, highestCost } = await measure(site, 'Rounds 1 to 5', 5);
    expect(share).to.equal(1);
    expect(highestCost).to.be.at.most(0.03);
  });

  it('learns within a day of quarter hours to find most changes at once, with a fifth of the requests', async () => {
    const site = await crawledBusySite({ pages: PAGES });
    let last;
    for (let round = 1; round < 96; round += 16) last = await measure(site, `Rounds ${round} to ${round + 15}`, 16);
    // A floor under the figure in docs/performance.md, to catch a step back.
    expect(last.share).to.be.at.least(0.85);
    expect(last.highestCost).to.be.at.most(0.2);
  });
});
