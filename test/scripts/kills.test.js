import { expect } from 'chai';
import { eventually, runDowser, startDowser } from '../support/cli.js';
import { TestCrawl } from '../support/crawling.js';
import { KillTrial } from '../support/KillTrial.js';
import { page, serveSite, shortestGap } from '../support/sites.js';

describe('kill -9', function () {
  this.timeout(180_000);

  it('changes neither pages nor results, in crawl, refresh, index or remove', async () => {
    const trial = await KillTrial.prepare();
    expect(await trial.run(1, 1)).to.not.eql([]);
  });

  it('loses no request that was in flight, fetches no stored page again, and keeps the delay', async () => {
    const site = await serveSite({
      '/robots.txt': 'User-agent: *\nCrawl-delay: 0.8',
      '/': page('home', '/slow'),
      '/slow': () => undefined,
      '/deep': page('deep'),
    });
    const crawl = new TestCrawl();
    const args = ['crawl', site.url(), '--data', crawl.data.root, '--max-depth', 5];
    const first = startDowser(args);
    await eventually(() => site.paths().includes('/slow'));
    first.kill('SIGKILL');
    await first.finished;
    site.routes['/slow'] = page('slow', '/deep');
    expect((await runDowser(args)).code).to.equal(0);
    expect(crawl.paths()).to.eql(['/', '/deep', '/slow']);
    expect(site.paths()).to.eql(['/', '/slow', '/slow', '/deep']);
    expect(shortestGap(site.requests)).to.be.above(700);
  });
});
