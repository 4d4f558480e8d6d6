import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import { importWarc } from '#dist/crawler/index.js';
import { crawlOf, readCrawlSettings, TestCrawl } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { serveRaw } from '../support/rawServer.js';
import { page } from '../support/sites.js';

const OK = 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n';

function record(type, url, block, fields = {}) {
  const all = { Type: type, 'Target-URI': new URL(url, 'http://s.test'), Date: '2024-01-01T00:00:00Z', ...fields };
  const head = Object.entries(all).map(([name, value]) => `WARC-${name}: ${value}\r\n`);
  return `WARC/1.1\r\n${head.join('')}Content-Length: ${block.length}\r\n\r\n${block}\r\n\r\n`;
}

async function importFiles(files, flags) {
  const crawl = new TestCrawl();
  const folder = temporaryFolder();
  const paths = files.map((_, number) => join(folder, `${number}.warc`));
  files.forEach((records, number) => writeFileSync(paths[number], records.join(''), 'latin1'));
  crawl.summary = await crawl.place.change((home) => importWarc(home, paths, readCrawlSettings(flags)));
  return crawl;
}

describe('importing responses', () => {
  it('stores what a crawl of the same answers stores', async () => {
    const answers = {
      '/second-tag': `${OK}X-Robots-Tag: otherbot: nofollow\r\nX-Robots-Tag: noindex\r\n\r\n<p>hidden`,
      '/utf8': 'HTTP/1.1 301 Moved\r\nConnection: close\r\nLocation: /caf\xC3\xA9\r\n\r\n',
      '/latin': 'HTTP/1.1 301 Moved\r\nConnection: close\r\nLocation: /th\xE9\r\n\r\n',
      '/caf%C3%A9': `${OK}\r\n<p>coffee`,
      '/th%E9': `${OK}\r\n<p>tea`,
      '/bare': 'HTTP/1.1 200 OK\nContent-Type : text/html\n\nbare\r\n\r\nfeeds',
      '/hints': `HTTP/1.1 103 Early Hints\r\nLink: </a.css>\r\n\r\n${OK}\r\n<p>hints`,
      '/proxied': `${OK.replace('200', '203')}\r\n<p>proxied`,
      '/reloads': `${OK}Refresh: 1; url=/reloads\r\n\r\n<p>reloads`,
      '/chunks': `${OK}Transfer-Encoding: chunked\r\n\r\n3\r\n<p>\r\n6\r\nchunks\r\n0\r\n\r\n`,
      '/cut': `${OK}Content-Length: 99\r\n\r\n<p>cut`,
      '/cut-chunks': `${OK}Transfer-Encoding: chunked\r\n\r\n6\r\n<p>cut\r\n`,
    };
    answers['/'] = `${OK}\r\n${page('home', ...Object.keys(answers))}`;
    const site = await serveRaw(answers);
    const crawled = await crawlOf(site.url()).finally(site.close);
    const imported = await importFiles([
      Object.entries(answers).map(([path, answer]) => record('response', site.url(path), answer)),
    ]);
    const stored = (crawl) =>
      Object.fromEntries([...crawl.entries()].map(([key, { text, target }]) => [key, text ?? target]));
    expect(stored(imported)).to.eql(stored(crawled));
    expect(imported.pages()).to.have.length(8);
  });

  it('finds the body of a revisit by digest, record or date, in any of the files', async () => {
    const later = { Date: '2024-03-01T00:00:00Z' };
    const original = (name, fields) => record('response', `/${name}`, `${OK}\r\n<p>${name}`, fields);
    const edit = (name) => record('response', `/${name}`, `${OK}\r\n<p>edit`, { Date: '2024-02-01T00:00:00Z' });
    const crawl = await importFiles([
      [
        record('revisit', '/a', `${OK}\r\n`, { ...later, 'Payload-Digest': 'sha1:A' }),
        record('revisit', '/b', 'HTTP/1.1 304 Not Modified\r\n\r\n', { ...later, 'Refers-To': '<urn:b>' }),
        record('revisit', '/c', '', { ...later, 'Refers-To-Date': '2024-01-01T00:00:00Z' }),
        record('revisit', '/orphan', `${OK}\r\n`, { 'Payload-Digest': 'sha1:X' }),
        record('revisit', '/shown', `${OK}\r\n`, { 'Payload-Digest': 'sha1:D' }),
      ],
      [
        original('a', { 'Payload-Digest': 'sha1:A' }),
        original('b', { 'Record-ID': '<urn:b>' }),
        original('c'),
        record('response', '/d', `${OK}X-Robots-Tag: noindex\r\n\r\n<p>d`, { 'Payload-Digest': 'sha1:D' }),
        ...['a', 'b', 'c'].map(edit),
      ],
    ]);
    expect(crawl.texts()).to.eql({ '/a': 'a', '/b': 'b', '/c': 'c', '/shown': 'd' });
    expect(JSON.stringify(crawl.skipped('refused'))).to.include('not in these files');
  });

  it('joins the segments of a record, unless one is missing or they pass the size limit', async () => {
    const segments = (name, ...blocks) =>
      blocks.map((block, at) =>
        record(at === 0 ? 'response' : 'continuation', `/${name}`, block, {
          [at === 0 ? 'Record-ID' : 'Segment-Origin-ID']: `<urn:${name}>`,
          'Segment-Number': at + 1,
          ...(at === blocks.length - 1 && { 'Segment-Total-Length': blocks.join('').length }),
        }),
      );
    const [first, second, third] = segments('whole', `${OK}\r\n<p>one`, ' two', ' three');
    const gapped = segments('gapped', `${OK}\r\n<p>start`, ' middle', ' end').toSpliced(1, 1);
    const large = segments('large', `${OK}\r\n<p>`, ...Array(30).fill('word '.repeat(1000)));
    const crawl = await importFiles(
      [
        [third, ...gapped],
        [first, ...large, second],
      ],
      { maxPageSize: 0.01 },
    );
    expect(crawl.texts()).to.eql({ '/whole': 'one two three' });
    expect(crawl.skipped('refused').count).to.equal(2);
  });

  it('keeps a page private whose request, with a login, comes after it', async () => {
    const crawl = await importFiles([
      [
        record('response', '/hr', `${OK}\r\n<p>salaries`),
        record('request', '/hr', 'GET /hr HTTP/1.1\r\nAuthorization: Basic eDp5\r\n\r\n'),
        record('response', '/news', `${OK}\r\n<p>news`),
        record('request', '/news', 'GET /news HTTP/1.1\r\nHost: s.test\r\n\r\n'),
      ],
    ]);
    expect(crawl.pages().map((stored) => stored.private)).to.eql([true, undefined]);
  });
});
