import { writeFileSync } from 'node:fs';
import { constants as http2, createSecureServer } from 'node:http2';
import { connect, createServer } from 'node:net';
import { join } from 'node:path';
import { createServer as createTlsServer } from 'node:tls';
import { constants, deflateSync, gzipSync } from 'node:zlib';
import { expect } from 'chai';
import { generate } from 'selfsigned';
import { AddressGuard } from '#dist/crawler/fetch/AddressGuard.js';
import { decodeContent } from '#dist/crawler/fetch/contentCoding.js';
import { HttpFetcher } from '#dist/crawler/fetch/HttpFetcher.js';
import { Proxies } from '#dist/crawler/fetch/Proxies.js';
import { privateAuthority } from '../support/certificates.js';
import { crawlOf } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { answerRaw, listen, serveRaw } from '../support/rawServer.js';
import { page, serveSite } from '../support/sites.js';

const HEAD = 'HTTP/1.1 200 OK\r\nConnection: close\r\nContent-Type: text/html\r\n';
const BARE = 'HTTP/1.1 200 OK\nContent-Type: text/html\n';
const loopback = async () => [{ address: '127.0.0.1', family: 4 }];

describe('fetching from unusual servers', () => {
  const opened = [];
  const closing = (thing) => opened.push(thing) && thing;
  let authority;
  before(async () => (authority = await privateAuthority()));
  afterEach(() => Promise.all(opened.splice(0).map((thing) => thing.close())));

  /** Gives the body, or what went wrong. Like the crawler, it tries a broken request again. */
  function getter({ variables = {}, authorities = [authority.ca] } = {}) {
    const options = { authorities, variables };
    const fetcher = closing(new HttpFetcher(new AddressGuard(loopback), options));
    return (url, mayBePrivate = true) => {
      options.timeoutMs = url.endsWith('/stalls') ? 200 : 20_000;
      const fetch = () => fetcher.fetch({ url, mayBePrivate, headers: {}, bodyLimit: () => 1000, onSent() {} });
      return fetch()
        .catch((error) => (error.kind === 'broken' ? fetch() : Promise.reject(error)))
        .then(
          ({ body, isOverLimit }) => (isOverLimit ? 'over the limit' : String(body)),
          (error) => `failed: ${error.message}`,
        );
    };
  }

  /** An HTTP proxy that leads every tunnel to one port. */
  async function tunnellingProxy(port) {
    const proxy = await serveSite({});
    proxy.server.on('connect', (request, client) => {
      proxy.requests.push({ path: request.url });
      const upstream = connect(port, '127.0.0.1', () => client.write('HTTP/1.1 200 OK\r\n\r\n'));
      joinSockets(client, upstream);
    });
    return proxy;
  }

  function joinSockets(one, other) {
    one.on('error', () => other.destroy()).pipe(other);
    other.on('error', () => one.destroy()).pipe(one);
    closing({ close: () => [one, other].forEach((socket) => socket.destroy()) });
  }

  describe('sloppy HTTP', () => {
    it('stores the answers that a browser shows, and none that was cut short', async () => {
      const shown = {
        '/bare': `${BARE}\n<p>bare`,
        '/folded': `${HEAD}X-Note: one\r\n two\r\n\r\n<p>folded`,
        '/space': 'HTTP/1.1 200 OK\r\nContent-Type : text/html\r\nContent-Length : 5\r\n\r\nspace',
        '/cookie': `${HEAD}Set-Cookie: a=b\x01c\r\n\r\n<p>cookie`,
        '/no-colon': `${HEAD}a stray line\r\n\r\n<p>no-colon`,
        '/twice': `${HEAD}Content-Length: 5\r\nContent-Length: 5\r\n\r\ntwice`,
        '/padded': `${HEAD}Transfer-Encoding: chunked\r\n\r\n6  \r\npadded\r\n0\r\n\r\n`,
        '/minus': `${HEAD}Content-Length: -1\r\n\r\nminus`,
        '/status': '\xEF\xBB\xBFhttp/2  200\r\nContent-Type: text/html\r\n\r\nstatus',
        '/codings': `${BARE}Transfer-Encoding: identity, chunked\n\n7\ncodings\n0\n\n`,
        '/longer': `${BARE}Content-Length: 9\n\n<p>longer and the rest`,
        '/chunks': `${BARE}Transfer-Encoding: chunked\n\n9\r\n<p>chunks\r\n0\r\n\r\n`,
      };
      const lost = {
        '/cut': `${BARE}Content-Length: 99\n\n<p>cut`,
        '/cut-chunks': `${BARE}Transfer-Encoding: chunked\n\n6\r\n<p>cut\r\n`,
        '/cut-twice': `${BARE}Content-Length: 99, 99\n\n<p>cut`,
        '/back': `${BARE}Transfer-Encoding: chunked\n\n-4\r\n<p>back\r\n0\r\n\r\n`,
        '/no-size': `${BARE}Transfer-Encoding: chunked\n\n4\r\n<p>a\r\nwords\r\n\r\n`,
        '/noindex': `${BARE}X-Robots-Tag : other: all\nX-Robots-Tag: nofollow,\n noindex\n\n<p>noindex`,
      };
      const home = `${HEAD}\r\n${page('home', ...Object.keys({ ...shown, ...lost }))}`;
      const site = closing(await serveRaw({ '/': home, ...shown, ...lost }));
      const crawl = await crawlOf(site.url());
      const expected = Object.keys(shown).map((path) => [path, path.slice(1)]);
      expect(crawl.texts()).to.eql({ '/': 'home', ...Object.fromEntries(expected) });
      expect((await crawl.why(site.url('/cut'))).text).to.include('connection broken');
    });

    it('turns lenient at any of these faults', async () => {
      const lines = ['X-Note : a', 'X-Note: a\r\n b', 'Set-Cookie: a=\x01', 'Content-Length: 2', 'stray'];
      for (const head of [...lines.map((line) => `${HEAD}${line}\r\n`), `HTTP/1.1 100 Continue\r\n\r\n${HEAD}`]) {
        const site = closing(await serveRaw({ '/': `${head}Content-Length: 2\r\n\r\nok` }));
        expect(await getter()(site.url()), head).to.equal('ok');
      }
    });

    it('keeps to the size limit, the timeout and the address guard', async () => {
      const site = closing(
        await serveRaw({
          '/': `${BARE}\nsmall`,
          '/large': `${BARE}\n${'x'.repeat(5000)}`,
          '/long-line': (socket) => socket.write(`${BARE}Transfer-Encoding: chunked\n\n${'0'.repeat(200_000)}`),
          '/stalls': (socket) => socket.write(`${BARE}\nand then`),
        }),
      );
      const get = getter();
      const url = (path) => `http://s.test:${site.port}${path}`;
      expect(await get(url('/'))).to.equal('small');
      expect(await get(url('/large'))).to.equal('over the limit');
      expect(await get(url('/stalls'))).to.include('timed out');
      expect(await get(url('/long-line'))).to.include('too long');
      site.requests.length = 0;
      expect(await get(url('/'), false)).to.include('private address');
      expect(site.requests).to.eql([]);
    });

    it('goes through the proxy, and checks certificates', async () => {
      const secure = closing(await listen(createTlsServer(authority.tls, answerRaw({ '/': `${BARE}\nsecure` }))));
      const plain = closing(await serveRaw({ 'http://plain.test/': `${BARE}\nplain` }));
      const tunnel = await tunnellingProxy(secure.port);
      const variables = { http_proxy: `me:pw@127.0.0.1:${plain.port}`, https_proxy: tunnel.url() };
      expect(await getter({ variables })('http://plain.test/')).to.equal('plain');
      expect(plain.requests.at(-1))
        .to.match(/host: plain.test/i)
        .and.match(/proxy-authorization: Basic bWU6cHc=/i);
      expect(await getter({ variables })('https://s.test/')).to.equal('secure');
      expect(await getter({ variables })('https://other.test/')).to.include('it is for another host');
    });
  });

  describe('sloppy gzip', () => {
    const text = page('a page that is long enough to be cut');
    const whole = gzipSync(text);
    const flushed = { finishFlush: constants.Z_SYNC_FLUSH };
    const decode = (parts, limit = 1000, coding = 'gzip') => String(decodeContent(Buffer.concat(parts), coding, limit));

    it('takes bytes after the end, a flush in place of the end, and a missing trailer', () => {
      const named = Buffer.concat([whole.subarray(0, 10), Buffer.from('a.html\0'), whole.subarray(10)]).fill(8, 3, 4);
      expect(decode([whole, Buffer.from('\n')])).to.equal(text);
      expect(decode([named, Buffer.from('<!-- served in 3 ms -->')])).to.equal(text);
      expect(decode([whole, whole, Buffer.from('\r\n')])).to.equal(text + text);
      expect(decode([gzipSync(text, flushed)])).to.equal(text);
      expect(decode([deflateSync(text, flushed)], 1000, 'deflate')).to.equal(text);
      expect(decode([whole.subarray(0, -8)])).to.equal(text);
    });

    it('refuses a stream that is cut short, damaged or too large', () => {
      for (let length = 1; length < whole.length - 8; length++)
        expect(() => decode([whole.subarray(0, length)])).to.throw('damaged');
      expect(() => decode([whole.subarray(0, -8), Buffer.from('bad check')])).to.throw('damaged');
      expect(() => decode([gzipSync(Buffer.alloc(1 << 20)), Buffer.from('junk')])).to.throw('larger than');
      expect(() => decode([gzipSync(Buffer.alloc(1 << 20), flushed)])).to.throw('larger than');
    });
  });

  describe('HTTP/2', () => {
    async function serveHttp2(options) {
      const paths = [];
      const server = createSecureServer({ ...authority.tls, ...options }, (request, response) => {
        const { url, stream, httpVersion } = request;
        paths.push(url);
        stream?.on('error', () => {});
        response.writeHead(url.includes('.') ? 404 : 200, {
          'content-type': 'text/html',
          'x-robots-tag': url === '/hidden' ? ['other: all', 'noindex'] : [],
          ...(url === '/short' && { 'content-length': 99 }),
        });
        if (url === '/stalls') response.write('and then');
        else if (url === '/reset') response.write('half', () => stream.destroy(new Error('gone')));
        else if (url === '/cancelled')
          response.write('half', () => stream.destroy(Object.assign(new Error(), { name: 'AbortError' })));
        else if (url === '/dropped') response.write('half', () => stream.session.destroy());
        else if (url === '/away') response.end('last', () => stream.session?.goaway(http2.NGHTTP2_NO_ERROR));
        else response.end(url === '/large' ? 'x'.repeat(200_000) : page(`${url} ${httpVersion}`, '/a', '/hidden'));
      });
      return { ...closing(await listen(server)), paths };
    }

    it('crawls a server that speaks nothing else', async () => {
      const ca = join(temporaryFolder(), 'ca.pem');
      writeFileSync(ca, authority.ca);
      const crawl = await crawlOf(`https://127.0.0.1:${(await serveHttp2()).port}/`, { ca });
      expect(crawl.texts()).to.eql({ '/': '/ 2.0', '/a': '/a 2.0' });
    });

    it('stays with HTTP/1.1 where the server speaks both', async () => {
      const { port } = await serveHttp2({ allowHTTP1: true });
      expect(await getter()(`https://s.test:${port}/`)).to.include('/ 1.1');
    });

    it('keeps to the limits, the guard and the proxy, and takes no part for the whole', async () => {
      const { port, paths } = await serveHttp2();
      const get = getter();
      const url = (path) => `https://s.test:${port}${path}`;
      expect(await get(url('/'), false)).to.include('private address');
      expect(paths).to.eql([]);
      expect(await get(url('/large'))).to.equal('over the limit');
      expect(await get(url('/stalls'))).to.include('timed out');
      for (const path of ['/short', '/reset', '/cancelled', '/dropped'])
        expect(await get(url(path)), path).to.include('broken');
      expect(await get(url('/away'))).to.equal('last');
      expect(await get(url('/'))).to.include('/ 2.0');
      const proxy = await tunnellingProxy(port);
      expect(await getter({ variables: { https_proxy: proxy.url() } })(url('/'))).to.include('/ 2.0');
      expect(proxy.paths()).to.include(`s.test:${port}`);
    });
  });

  it('says that an intermediate certificate is missing, and both remedies work', async () => {
    const issue = async (name, extension, issuer) => {
      const ca = issuer && { key: issuer.private, cert: issuer.cert };
      return generate([{ name: 'commonName', value: name }], {
        keyType: 'ec',
        algorithm: 'sha256',
        extensions: [extension],
        ca,
      });
    };
    const root = await issue('root', { name: 'basicConstraints', cA: true });
    const middle = await issue('middle', { name: 'basicConstraints', cA: true }, root);
    const leaf = await issue('leaf', { name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }, middle);
    const serve = (cert) => serveSite({ '/': 'shown' }, { tls: { key: leaf.private, cert } });
    const [alone, chained] = [await serve(leaf.cert), await serve(`${leaf.cert}\n${middle.cert}`)];
    const get = getter({ authorities: [root.cert] });
    expect(await get(alone.url())).to.match(/no intermediate certificate.*full chain.*--ca/);
    expect(await get(chained.url())).to.equal('shown');
    expect(await getter({ authorities: [root.cert, middle.cert] })(alone.url())).to.equal('shown');
  });

  describe('proxies', () => {
    it('takes names, ports, addresses and ranges in no_proxy', () => {
      const no_proxy = '10.0.0.0/8, .Corp.test,fd00::/8 ::1,192.168.1.5:81,[fe80::1]:82,wiki.test:8080,1.2.3.4/99';
      const proxies = new Proxies({ all_proxy: 'proxy.test:3128', no_proxy });
      const isDirect = (host) => !proxies.proxyFor(new URL(`http://${host}/`));
      const direct = '10.9.8.7:81 corp.test a.corp.test. [fd12::1] [::1] 192.168.1.5:81 [fe80::1]:82 wiki.test:8080';
      const proxied = '11.0.0.1 10.test mycorp.test [fe00::1] 192.168.1.5 [fe80::1] wiki.test 1.2.3.4';
      expect(`${direct} ${proxied}`.split(' ').filter(isDirect)).to.eql(direct.split(' '));
    });

    it('goes round the proxy for an address in a range', async () => {
      const [site, proxy] = [await serveSite({ '/': 'direct' }), await serveSite({})];
      const variables = { http_proxy: proxy.url(), NO_PROXY: '127.0.0.0/8' };
      expect(await getter({ variables })(site.url())).to.equal('direct');
    });

    it('goes through a SOCKS5 proxy, once the guard has judged the target', async () => {
      const site = await serveSite({ '/': 'by socks' }, { tls: authority.tls });
      const targets = [];
      const socks = createServer((client) =>
        client.once('data', () => {
          client.write(Buffer.from([5, 0]));
          client.once('data', (request) => {
            targets.push(`${request.subarray(5, -2)}:${request.readUInt16BE(request.length - 2)}`);
            client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]));
            joinSockets(client, connect(site.port, '127.0.0.1'));
          });
        }),
      );
      const get = getter({ variables: { all_proxy: `socks5://127.0.0.1:${closing(await listen(socks)).port}` } });
      expect(await get('https://s.test/', false)).to.include('private address');
      expect(await get('https://s.test/')).to.equal('by socks');
      expect(targets).to.eql(['s.test:443']);
    });

    for (const scheme of ['socks5', 'gopher']) {
      it(`crawls a folder when all_proxy is a ${scheme} address`, async () => {
        const [folder, proxy] = [temporaryFolder(), await serveSite({})];
        writeFileSync(join(folder, 'index.html'), page('home'));
        const variables = { all_proxy: `${scheme}://${proxy.host}` };
        expect((await crawlOf(folder, { baseUrl: 'https://s.test/' }, { variables })).texts()).to.eql({ '/': 'home' });
      });
    }

    it('never goes round a proxy that it cannot use', async () => {
      const site = await serveSite({ '/': 'direct' });
      expect(await getter({ variables: { all_proxy: `gopher://${site.host}` } })(site.url())).to.include(
        'unusable proxy',
      );
      expect(site.requests).to.eql([]);
    });
  });
});
