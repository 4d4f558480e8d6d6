import { brotliCompressSync, deflateRawSync, deflateSync, gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { ParserPool } from '#dist/crawler/pipeline/parse/ParserPool.js';
import { crawlOf } from '../support/crawling.js';
import { page, serveSite } from '../support/sites.js';

const typed = (type, text) => ({ headers: { 'content-type': type }, body: Buffer.from(text, 'latin1') });
const coded = (coding, body) => ({ headers: { 'content-encoding': coding }, body });

async function crawlAll(routes, flags, options) {
  const site = await serveSite({ '/': page('home', ...Object.keys(routes)), ...routes });
  const crawl = await crawlOf(site.url(), flags, options);
  const texts = crawl.texts();
  delete texts['/'];
  return { crawl, texts, why: async (path) => (await crawl.why(site.url(path))).text };
}

function endless(type, chunk, everyMs) {
  return (_, response) => {
    response.writeHead(200, { 'content-type': type });
    const timer = setInterval(() => response.writableNeedDrain || response.write(chunk), everyMs);
    response.on('close', () => clearInterval(timer));
  };
}

describe('crawling: content', () => {
  it('takes the encoding from the byte order mark, the header, a meta tag or the default, in that order', async () => {
    const { texts } = await crawlAll({
      '/meta': typed(
        'text/html',
        '<script charset="utf-8" src="a.js"></script><meta charset="windows-1251"><p>\xEC\xE8\xF0',
      ),
      '/header': typed('text/html; charset="ISO-8859-1"', '<meta charset=utf-8><p>c\x9Cur, it\x92s \x805'),
      '/bom': typed('text/html; charset=koi8-r', '\xEF\xBB\xBF<p>\xC3\xBC'),
      '/utf16': { headers: { 'content-type': 'text/html' }, body: Buffer.from('\uFEFF<p>wide', 'utf16le') },
      '/sjis': typed('text/html; charset=Shift_JIS', '<p>\x93\xFA\x96\x7B'),
      '/bogus': typed('text/html; charset=nonsense', '<p>caf\xE9'),
    });
    expect(texts).to.eql({
      '/meta': 'мир',
      '/header': 'cœur, it’s €5',
      '/bom': 'ü',
      '/utf16': 'wide',
      '/sjis': '日本',
      '/bogus': 'café',
    });
  });

  it('stores HTML under an odd or missing Content-Type, and nothing else', async () => {
    const { texts, why } = await crawlAll({
      '/a': typed('text/html;;charset=utf-8', '<!doctype html><p>\xC3\xA4'),
      '/b': typed('application/xhtml+xml', '<?xml version="1.0"?><html><script src="x"/><p>\xC3\xB6</p></html>'),
      '/c': typed(null, '\n<!doctype html><p>c'),
      '/d': typed('Text/HTML', '<!doctype html><p>d'),
      '/e': typed(['text/html', 'text/html'], '<p>e'),
      '/pdf': typed(null, '%PDF-1.4'),
      '/png': typed('text/html', '\x89PNG\r\n\x1a\n\0\0\0'),
      '/text': typed('text/plain', '<p>plain'),
    });
    expect(texts).to.eql({ '/a': 'ä', '/b': 'ö', '/c': 'c', '/d': 'd', '/e': 'e' });
    expect(await why('/pdf')).to.include('not HTML: it is application/pdf; --types pdf');
  });

  it('undoes each compression, and reports a damaged one', async () => {
    const { texts, why } = await crawlAll({
      '/gzip': coded('gzip', gzipSync('<p>gzip')),
      '/br': coded('BR', brotliCompressSync('<p>br')),
      '/deflate': coded('deflate', deflateSync('<p>deflate')),
      '/raw': coded('deflate', deflateRawSync('<p>raw')),
      '/both': coded('gzip, br', brotliCompressSync(gzipSync('<p>both'))),
      '/cut': coded('gzip', gzipSync(page('cut')).subarray(0, 30)),
    });
    expect(texts).to.eql({ '/gzip': 'gzip', '/br': 'br', '/deflate': 'deflate', '/raw': 'raw', '/both': 'both' });
    expect(await why('/cut')).to.include('damaged');
  });

  it('ends a body that never ends: by its type, by the deadline or by the size limit', async () => {
    const routes = {
      '/live': endless('audio/mpeg', 'x', 5),
      '/drip': endless('text/html', 'x', 50),
      '/flood': endless('text/html', 'x'.repeat(1 << 20), 1),
    };
    const { texts, why } = await crawlAll(routes, { timeout: 1.5, maxPageSize: 3 });
    expect(texts).to.eql({});
    expect(await why('/live')).to.include('it is audio/mpeg');
    expect(await why('/drip')).to.include('timed out');
    expect(await why('/flood')).to.include('larger than 3 MiB');
  });

  it('never stores a part of a page', async () => {
    const cutOff = (_, response) =>
      void response
        .writeHead(200, { 'content-type': 'text/html', 'content-length': 999 })
        .write('<p>half', () => response.destroy());
    const { texts, why } = await crawlAll({ '/cut': cutOff, '/partial': { status: 206, body: '<p>part' } });
    expect(texts).to.eql({});
    expect(await why('/cut')).to.include('connection broken');
  });

  it('reads many large pages at once, though only a few may grow at a time', async () => {
    const large = (name) => `<p>${name}<!--${' '.repeat(12 << 20)}-->`;
    const { texts } = await crawlAll(Object.fromEntries([...'abcdefghij'].map((name) => [`/${name}`, large(name)])));
    expect(Object.values(texts).join('')).to.equal('abcdefghij');
  });

  it('refuses compression bombs and bottomless nesting, but not sloppy markup', async () => {
    const { texts, why } = await crawlAll({
      '/bomb': coded('gzip, gzip', gzipSync(gzipSync(Buffer.alloc(64 << 20, 32)))),
      '/deep': `${'<div>'.repeat(200_000)}deep`,
      '/sloppy': `${'<p><font>'.repeat(20_000)}sloppy${'</nope>'.repeat(20_000)}`,
    });
    expect(texts).to.eql({ '/sloppy': 'sloppy' });
    expect(await why('/bomb')).to.include('larger than 20 MiB once decompressed');
    expect(await why('/deep')).to.include('nest more than');
  });

  it('loses one page, and no more, to a parser that crashes or hangs', async () => {
    const threadModule = new URL('../support/unreliableParser.js', import.meta.url);
    const parsers = new ParserPool({ threads: 1, timeoutMs: 4000, threadModule });
    const routes = {
      '/a': page('a'),
      '/crash': page('crash'),
      '/b': page('b'),
      '/hang': page('hang'),
      '/throw': page('throw'),
      '/c': page('c'),
    };
    const { texts, why } = await crawlAll(routes, {}, { parsers });
    expect(texts).to.have.keys('/a', '/b', '/c');
    expect(await why('/crash')).to.include('parser failed');
    expect(await why('/hang')).to.include('not done after 4 s');
  });

  it('reports a page that is empty without JavaScript', async () => {
    const { texts, crawl } = await crawlAll({
      '/app': '<title>App</title><div id=root></div><script src=app.js></script>',
      '/note':
        '<noscript>You need to enable JavaScript to run this app.</noscript><div>Loading...</div><script></script>',
      '/course': '<p>Learn JavaScript<script></script>',
    });
    expect(texts).to.have.keys('/course');
    expect(crawl.skipped('needs-javascript').count).to.equal(2);
  });
});
