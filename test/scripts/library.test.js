import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { expect } from 'chai';
import { BusyError, Dowser, InputError, NoIndexError } from 'dowser';
import { eventually } from '../support/cli.js';
import { page, serveSite } from '../support/sites.js';
import { itInFolder, stage } from '../support/stage.js';

const errorOf = (promise) => promise.catch((error) => error);

describe('the library', () => {
  it('crawls, indexes, searches and serves', async () => {
    const site = await serveSite({ '/': page('orchard', '/pears'), '/pears': page('pears') });
    const dowser = new Dowser({ ...stage.setupFlags(), threads: 1, synonyms: [['birnen', 'pears']] });
    expect(await errorOf(dowser.search('pears'))).to.be.instanceOf(NoIndexError);
    expect(await dowser.crawl(site.url())).to.include({ pages: 2 });
    expect(await dowser.index()).to.include({ pages: 2 });
    expect((await dowser.search('birnen')).results[0].url).to.equal(site.url('/pears'));
    expect(await dowser.complete('orch')).to.eql(['orchard']);
    expect((await dowser.why(site.url('/pears'))).status).to.equal('indexed');
    expect((await dowser.status()).index.lag).to.equal(0);

    const server = dowser.app({ basePath: '/find' }).listen(0, '127.0.0.1');
    await once(server, 'listening');
    const response = await fetch(`http://127.0.0.1:${server.address().port}/find/api/search?q=pears`);
    expect((await response.json()).total).to.equal(1);
    server.close();
    await dowser.close();
  });

  it('stops a running crawl when it is closed', async () => {
    const site = await serveSite({ '/': () => new Promise(() => {}) });
    const dowser = new Dowser({ ...stage.setupFlags(), threads: 1 });
    const crawling = dowser.crawl(site.url());
    await eventually(() => site.paths().length > 0);
    await dowser.close();
    expect(await crawling).to.include({ end: 'stopped', pages: 0 });
  });

  itInFolder('checks its options, and admits one crawl at a time, also in memory', async () => {
    const site = await serveSite({ '/': page('home') });
    const dowser = new Dowser({ memory: true, threads: 1 });
    expect(await errorOf(dowser.crawl())).to.be.instanceOf(InputError);
    expect((await errorOf(dowser.crawl(site.url(), { maxPages: -1 }))).message).to.include('maxPages must be');
    const [first, second] = await Promise.all([dowser.crawl(site.url()), errorOf(dowser.crawl(site.url()))]);
    expect(first.pages).to.equal(1);
    expect(second).to.be.instanceOf(BusyError);
  });

  itInFolder('loads in a program that imports jsdom first', () => {
    const program = "import 'jsdom'; import { Dowser } from 'dowser'; console.log(Dowser.name);";
    expect(execFileSync(process.execPath, ['--input-type=module', '-e', program]).toString()).to.equal('Dowser\n');
  });
});
