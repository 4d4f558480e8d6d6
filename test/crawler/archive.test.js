import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { Exporter, importWarc, parseRemoval, removePages } from '#dist/crawler/index.js';
import { crawlOf, readCrawlSettings, TestCrawl } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { page, redirect, serveSite } from '../support/sites.js';

/** A record as wget writes it, with angle brackets around the address. */
function record(type, url, block, date = '2024-01-01T00:00:00Z') {
  const head = `WARC/1.0\r\nWARC-Type: ${type}\r\nWARC-Target-URI: <${url}>\r\nWARC-Date: ${date}\r\nContent-Length: ${block.length}\r\n\r\n`;
  return Buffer.concat([Buffer.from(head), Buffer.from(block), Buffer.from('\r\n\r\n')]);
}

function response(url, body, { headers = 'Content-type: text/html', status = '200 OK', date } = {}) {
  return record(
    'response',
    url,
    Buffer.concat([Buffer.from(`HTTP/1.1 ${status}\r\n${headers}\r\n\r\n`), Buffer.from(body)]),
    date,
  );
}

async function importBytes(bytes, crawl = new TestCrawl()) {
  const path = join(temporaryFolder(), 'pages.warc');
  writeFileSync(path, bytes);
  crawl.summary = await crawl.place
    .change((backend) => importWarc(backend, [path], readCrawlSettings()))
    .catch((error) => error);
  return crawl;
}

describe('export and import', () => {
  async function variedCrawl() {
    const members = await serveSite({ '/': page('members only') });
    const site = await serveSite({
      '/': `<meta name=description content=About><h1>Home</h1><p>Text<a href=/old>moved</a><a href=/copy></a><a href=/ru></a>`,
      '/old': redirect('/new'),
      '/new': { headers: { 'x-robots-tag': 'noarchive' }, body: page('new') },
      '/copy': page('new'),
      '/ru': {
        headers: { 'content-type': 'text/html; charset=windows-1251' },
        body: Buffer.from('<p>\xEC\xE8\xF0', 'latin1'),
      },
    });
    return { site, crawl: await crawlOf([site.url(), `http://ann:pw@${members.host}/`]) };
  }

  for (const gzipped of [false, true]) {
    it(`carries pages, aliases and privacy through a ${gzipped ? 'gzipped' : 'plain'} WARC file`, async () => {
      const { crawl } = await variedCrawl();
      const copy = await importBytes(await buffer(new Exporter(crawl.backend.pages).warc(gzipped)));
      expect(copy.summary).to.include({ pages: 4, added: 4 });
      expect(Object.fromEntries(copy.entries())).to.eql(Object.fromEntries(crawl.entries()));
    });
  }

  it('writes each current page as one line of JSON', async () => {
    const { site, crawl } = await variedCrawl();
    Object.assign(site.routes, { '/ru': { status: 410 }, '/new': page('newer'), '/copy': page('newer') });
    await crawl.refresh();
    const pages = (await buffer(new Exporter(crawl.backend.pages).jsonLines()))
      .toString()
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line));
    expect(pages.map(({ text }) => text)).to.have.members(['Home\nTextmoved', 'newer', 'members only']);
    const home = pages.find(({ url }) => url === site.url());
    expect(home).to.deep.include({ description: 'About', headings: ['Home'], private: false });
    expect(home.links[0]).to.eql({ url: site.url('/old'), text: 'moved' });
  });

  it('reads chunked and compressed bodies, takes the newest capture, and passes over the rest', async () => {
    const packed = gzipSync('<p>packed');
    const chunked = Buffer.concat([
      Buffer.from(`${packed.length.toString(16)}\r\n`),
      packed,
      Buffer.from('\r\n0\r\n\r\n'),
    ]);
    const records = [
      record('warcinfo', '', 'software: test\r\n'),
      record('request', 'http://s.test/a', 'GET /a HTTP/1.1\r\nAuthorization: secret\r\n\r\n'),
      response('http://s.test/a', '<p>newer', { date: '2025-01-01T00:00:00Z' }),
      response('http://s.test/a', '<p>older'),
      response('http://s.test/b', chunked, {
        headers: 'Content-Type: text/html\r\nTransfer-Encoding: Chunked\r\nContent-Encoding: gzip',
      }),
      response('http://s.test/c', '<p>missing', { status: '404 Not Found' }),
      response('http://s.test/d', 'x', { headers: 'Content-Type: image/png' }),
      response('http://s.test/e', '<meta name=robots content=noindex><p>hidden'),
      response('http://s.test/f', '', { status: '301 Moved', headers: 'Location: /a' }),
      record('resource', 'metadata://gnu.org/software/wget/warc/wget.log', ''),
    ];
    const crawl = await importBytes(Buffer.concat(records.map((bytes) => gzipSync(bytes))));
    expect(crawl.texts()).to.eql({ '/a': 'newer', '/b': 'packed' });
    expect(crawl.pages().map((stored) => stored.private)).to.eql([true, undefined]);
    expect(crawl.summary.skipped.map(({ status }) => status)).to.have.members([
      'gone',
      'not-html',
      'noindex',
      'redirect',
    ]);

    await crawl.place.change((backend) =>
      removePages(backend, { removals: [parseRemoval('http://s.test/b', false)], undo: false }),
    );
    expect((await importBytes(Buffer.concat(records), crawl)).paths()).to.eql(['/a']);
  });

  it('keeps what came before the cut in a file, and no part of the page that was cut', async () => {
    const records = [response('http://s.test/a', '<p>whole'), response('http://s.test/b', `<p>${'cut '.repeat(100)}`)];
    for (const bytes of [
      Buffer.concat(records),
      Buffer.concat(records.map((plain) => gzipSync(plain, { level: 0 }))),
    ]) {
      const crawl = await importBytes(bytes.subarray(0, -100));
      expect(crawl.summary.message).to.include('not a whole WARC file');
      expect(crawl.texts()).to.eql({ '/a': 'whole' });
    }
  });

  it('refuses a file of another kind, and starts no store for it', async () => {
    for (const bytes of ['', '{"url":"x"}\n', gzipSync('hello')]) {
      const crawl = await importBytes(bytes);
      expect(crawl.summary.message).to.include('not a WARC file');
      expect(crawl.data.hasCrawl()).to.equal(false);
    }
  });

  it('refreshes imported pages although no seed covers them', async () => {
    const site = await serveSite({ '/a': page('now', '/b') });
    const crawl = await importBytes(response(site.url('/a'), '<p>then'));
    expect((await crawl.refresh({ allowPrivate: true })).texts()).to.eql({ '/a': 'now' });
  });
});
