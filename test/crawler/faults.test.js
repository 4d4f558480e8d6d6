import { appendFileSync, readFileSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import { expect } from 'chai';
import { DamagedDataError, DataFolder, PageLogReader, UnknownFormatError } from '#dist/common/index.js';
import { checkStore } from '#dist/crawler/index.js';
import { serveChangingSite } from '../support/changingSite.js';
import { crawlOf, filesIn, inlineParsers, rawContentOf, TestCrawl } from '../support/crawling.js';
import { FaultyFileSystem } from '../support/FaultyFileSystem.js';

function damageOf(data) {
  const damage = [];
  Array.from(new PageLogReader(data).read({ onDamage: (found) => damage.push(found) }));
  return damage;
}

describe('crawling: a fault at each write', function () {
  this.timeout(240_000);
  // In turn: the disk gets room again, unsynced data is dropped, and a torn tail is left.
  const aftermaths = [
    (disk) => (disk.recover(), disk),
    (disk) => disk.afterPowerCut(0),
    (disk) => disk.afterPowerCut(0.5),
  ];

  for (const refresh of [false, true]) {
    it(`loses nothing of a ${refresh ? 'refresh' : 'first crawl'}`, async () => {
      const attempt = async (site, write) => {
        const disk = new FaultyFileSystem();
        const options = { parsers: inlineParsers };
        const crawlOn = (fileSystem, flags) =>
          new TestCrawl(new DataFolder('data', fileSystem), 1000).run(site.url(), flags, options);
        site.edition = 1;
        if (refresh) await crawlOn(disk);
        site.edition = refresh ? 2 : 1;
        disk.failFromWrite(write);
        const first = await crawlOn(disk, { refresh }).catch((error) => expect(error.code).to.equal('ENOSPC'));
        if (!disk.hasFailed) return { crawl: first, isUnbroken: true };
        const repaired = await aftermaths[write % aftermaths.length](disk);
        expect(damageOf(new DataFolder('data', repaired))).to.eql([]);
        return { crawl: await crawlOn(repaired, { refresh }) };
      };
      const site = await serveChangingSite(refresh ? 9 : 6);
      const expected = (await attempt(site, Infinity)).crawl.texts();
      let write = 0;
      for (let result = {}; !result.isUnbroken;) {
        result = await attempt(site, ++write);
        expect(result.crawl.texts(), `fault at write ${write}`).to.eql(expected);
        expect(result.crawl.summary.pages).to.equal(Object.keys(expected).length);
        expect(damageOf(result.crawl.data)).to.eql([]);
      }
      expect(write).to.be.above(30);
    });
  }
});

describe('a damaged store', () => {
  async function crawled() {
    const site = await serveChangingSite(20);
    const crawl = await crawlOf(site.url());
    const [log] = filesIn(crawl.data.pages).filter((path) => path.endsWith('.log'));
    expect(await checkStore(crawl.data)).to.deep.include({ pages: 20, problems: [], databaseChecked: true });
    return { crawl, log, whole: crawl.texts() };
  }

  const harms = {
    'flipped bytes': (log) =>
      writeFileSync(
        log,
        readFileSync(log).map((byte, offset) => (offset % 1500 === 700 ? ~byte : byte)),
      ),
    'a lost end': (log) => truncateSync(log, 3000),
    'a lost file': (log) => rmSync(log),
  };
  for (const [name, harm] of Object.entries(harms)) {
    it(`reports ${name}, gives no wrong page, and is made whole by a refresh`, async () => {
      const { crawl, log, whole } = await crawled();
      harm(log);
      expect((await checkStore(crawl.data)).problems.join())
        .to.include(log)
        .and.include('--refresh');
      expect(whole).to.include(crawl.texts()).but.not.eql(crawl.texts());
      expect((await crawl.refresh()).texts()).to.eql(whole);
      expect((await checkStore(crawl.data)).problems).to.eql([]);
    });
  }

  it('takes no notice of bytes beyond the synced mark, and gets by without its catalog', async () => {
    const { crawl, log, whole } = await crawled();
    appendFileSync(log, readFileSync(log).subarray(11, 500));
    expect((await checkStore(crawl.data)).problems).to.eql([]);
    for (const path of filesIn(crawl.data.pages).filter((name) => name.endsWith('.json'))) rmSync(path);
    expect((await crawl.run()).texts()).to.eql(whole);
    expect((await checkStore(crawl.data)).problems).to.eql([]);
  });

  it('leaves the pages alone when the database is lost', async () => {
    const { crawl, whole } = await crawled();
    rmSync(crawl.data.crawl, { recursive: true });
    expect(await crawl.run().catch((error) => error)).to.be.instanceOf(DamagedDataError);
    expect(crawl.texts()).to.eql(whole);
  });

  it('refuses a log of an unknown version, and touches nothing', async () => {
    const { crawl } = await crawled();
    for (const path of filesIn(crawl.data.pages).filter((name) => name.endsWith('.json'))) {
      writeFileSync(path, readFileSync(path, 'utf8').replace('"version":1', '"version":99'));
    }
    const before = rawContentOf(crawl.data.root);
    expect(await crawl.run().catch((error) => error)).to.be.instanceOf(UnknownFormatError);
    expect(await checkStore(crawl.data).catch((error) => error)).to.be.instanceOf(UnknownFormatError);
    expect(rawContentOf(crawl.data.root)).to.equal(before);
  });

  it('refuses a database of an unknown version, and touches nothing', async () => {
    const { crawl } = await crawled();
    const [format] = filesIn(crawl.data.crawl).filter((path) => /format-\d+\.json$/.test(path));
    writeFileSync(format, readFileSync(format, 'utf8').replace('"version":2', '"version":99'));
    const before = rawContentOf(crawl.data.root);
    expect(await crawl.run().catch((error) => error)).to.be.instanceOf(UnknownFormatError);
    expect(rawContentOf(crawl.data.root)).to.equal(before);
  });
});
