import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { InputError } from '#dist/common/index.js';
import { parseSeeds, readSeedsFile } from '#dist/crawler/index.js';
import { crawlOf } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { page, serveSite } from '../support/sites.js';

function seedsIn(content) {
  const path = join(temporaryFolder(), 'seeds.txt');
  writeFileSync(path, content);
  return parseSeeds(readSeedsFile(path)).seeds.map(({ url }) => url);
}

describe('seeds', () => {
  it('completes an address as people type it', () => {
    expect(
      seedsIn('Example.ORG\nexample.org/Docs?a=1#top\nlocalhost:3000\n10.0.0.5/wiki\nwiki:8443\nHTTP://bücher.example'),
    ).to.eql([
      'https://example.org/',
      'https://example.org/Docs?a=1',
      'http://localhost:3000/',
      'http://10.0.0.5/wiki',
      'https://wiki:8443/',
      'http://xn--bcher-kva.example/',
    ]);
  });

  it('reads a file the same however it was saved', () => {
    const untidy = '\uFEFFURL\r\n# our sites\r\n\r\n  “a.test” \t\r\n"https://b.test/"   # the blog\r\u00a0\r\n';
    for (const content of [untidy, Buffer.from(untidy, 'utf16le')])
      expect(seedsIn(content)).to.eql(['https://a.test/', 'https://b.test/']);
  });

  it('names the line that is no address, without its password', () => {
    for (const line of [
      'ftp://a.test/',
      'our sites',
      'https://a.test/docs/ My docs',
      '"https://a.test/","Docs"',
      'https//a.test/',
      'file://server/share',
      'http://ann:hunter2/x@a.test/',
      'a.test, b.test',
      'https://a.test/ https://b.test/',
      './no-such-folder',
      'https://ann:hunter2@[bad',
    ]) {
      expect(() => seedsIn(`a.test\n${line}`), line).to.throw(InputError, /^(?!.*hunter2).*line 2/);
    }
  });

  it('asks for the public address of a folder, and for one seed with it', () => {
    const seed = (text) => ({ text, source: 'seed', relativeTo: '.' });
    expect(() => parseSeeds([seed(temporaryFolder())])).to.throw(InputError, '--base-url');
    expect(() => parseSeeds([seed('a.test'), seed('b.test')], 'https://c.test')).to.throw(InputError, 'exactly one');
  });

  it('tries http for a bare name when no connection comes about for https', async () => {
    const proxy = await serveSite({ 'http://wiki.test/': page('wiki') });
    const closed = await serveSite({});
    await closed.close();
    const crawl = await crawlOf(
      'wiki.test',
      { delay: 0 },
      { variables: { http_proxy: proxy.url(), https_proxy: closed.url() } },
    );
    expect(crawl.urls()).to.eql(['http://wiki.test/']);
  });
});
