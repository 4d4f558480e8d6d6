import { expect } from 'chai';
import { InputError } from '#dist/common/index.js';
import { createApp } from '#dist/interface/index.js';
import { page } from '../support/searching.js';
import {
  article,
  bearer,
  closeApps,
  lanternPages,
  linkNamed,
  READER_TOKEN,
  serveApp,
  textsOf,
  TOKEN,
} from './serving.js';

const SECRET = page('http://intranet.example/pay', article('Salaries', 'The lantern of zanzibar.'), { private: true });
const BROWSER = { accept: 'text/html' };
const cookieOf = ({ headers }) => ({ cookie: headers['set-cookie'][0].split(';')[0] });
const signIn = (app, token, next) =>
  app.get(`/signIn.html?next=${encodeURIComponent(next)}`, {}, { method: 'POST', body: `token=${token}` });

describe('access to the server', () => {
  afterEach(closeApps);

  it('refuses other Host headers, and names the setting', async () => {
    const app = await serveApp(lanternPages(1), { publicUrl: 'https://Search.Example' });
    for (const host of ['localhost:1', '127.0.0.1', '[::1]:80', 'search.example', 'SEARCH.example:443'])
      expect((await app.get('/health', { host })).status, host).to.equal(200);
    for (const host of ['other.example', '127.0.0.1.other.example', 'a@localhost', 'localhost/x']) {
      const { status, json } = await app.get('/searchPage.html', { host, 'x-forwarded-host': 'localhost' });
      expect(status, host).to.equal(403);
      expect(json.error.message).to.include('--public-url');
    }
    expect((await (await serveApp([], { hostNames: 'any' })).get('/health', { host: 'a.example' })).status).to.equal(
      200,
    );
  });

  it('sends a strict policy and no referrer, on errors too', async () => {
    const app = await serveApp(lanternPages(1));
    for (const path of ['/searchPage.html?q=lantern', '/api/search?q=a', '/manual/', '/status.html', '/absent']) {
      const { headers } = await app.get(path);
      expect(headers['content-security-policy']).to.include("default-src 'none'").and.not.include('unsafe');
      expect(headers).to.include({ 'referrer-policy': 'no-referrer', 'x-content-type-options': 'nosniff' });
    }
  });

  it("opens status and metrics only to the operator's token", async () => {
    const app = await serveApp(lanternPages(1));
    const tokenless = await serveApp([], { token: undefined });
    for (const path of ['/status.html', '/metrics']) {
      for (const headers of [{}, bearer(READER_TOKEN), bearer(`${TOKEN}x`), { cookie: 'dowser=1' }])
        expect((await app.get(path, headers)).status).to.equal(401);
      expect((await tokenless.get(path, bearer('undefined'))).status).to.equal(401);
      expect((await app.get(path, bearer(TOKEN))).status).to.equal(200);
    }
  });

  it('tells a reader that the status page needs the other kind of token', async () => {
    const app = await serveApp([]);
    const page = await app.get('/status.html', cookieOf(await signIn(app, READER_TOKEN, '/status.html')));
    expect(page.document.body.textContent).to.include("That is the reader's token");
  });

  it("moves a link's token into a cookie that does not hold it", async () => {
    const app = await serveApp(lanternPages(1), { publicUrl: 'https://search.example/find' });
    const response = await app.get(`/find/status.html?token=${TOKEN}&url=a`, BROWSER);
    expect(response.headers.location).to.equal('/find/status.html?url=a');
    expect(response.headers['set-cookie'][0]).to.include('Path=/find; HttpOnly; SameSite=Lax; Secure');
    expect(JSON.stringify(response.headers) + response.text + app.log).not.to.include(TOKEN);
    expect((await app.get('/find/status.html', cookieOf(response))).status).to.equal(200);
  });

  it('signs in by a form, which leads only to its own pages', async () => {
    const app = await serveApp(lanternPages(1));
    expect((await signIn(app, 'wrong', '/status.html')).status).to.equal(401);
    expect((await signIn(app, 'x'.repeat(3000), '/status.html')).status).to.equal(413);
    expect((await signIn(app, TOKEN, '/status.html?')).headers.location).to.equal('/status.html');
    for (const next of ['//other.example', '/\\other.example', 'https://other.example', '/a\r\nx: y'])
      expect((await signIn(app, TOKEN, next)).headers.location).to.equal('/searchPage.html');
  });

  for (const prefix of ['', '/find']) {
    it(`leads a reader from a search to signing in, back to it, and out again, under ${prefix}/`, async () => {
      const app = await serveApp([SECRET], { basePath: prefix });
      const search = `${prefix}/searchPage.html?q=zanzibar`;
      const link = linkNamed(await app.page(search), 'Sign in').getAttribute('href');
      const action = (await app.page(link)).querySelector('form').getAttribute('action');
      const signedIn = await app.get(action, {}, { method: 'POST', body: `token=${READER_TOKEN}` });
      expect(signedIn.headers.location).to.equal(search);

      const cookie = cookieOf(signedIn);
      for (const path of [search, `${prefix}/searchPage.html`, `${prefix}/help.html`, `${prefix}/absent.html`]) {
        const { document, headers } = await app.get(path, cookie);
        expect(textsOf(document, '.session span'), path).to.eql(['Signed in as a reader']);
        expect(linkNamed(document, 'Sign in'), path).to.equal(undefined);
        expect(headers['cache-control'], path).to.equal('no-store');
      }

      const form = (await app.page(search, cookie)).querySelector('.session');
      const body = `csrf=${form.elements.csrf.value}`;
      const { headers } = await app.get(form.getAttribute('action'), cookie, { method: 'POST', body });
      expect(headers.location).to.equal(`${prefix}/searchPage.html`);
      expect(headers['set-cookie'][0])
        .to.include(`=; Path=${prefix || '/'};`)
        .and.include('Max-Age=0');
    });
  }

  it('signs nobody out at the request of another site', async () => {
    const app = await serveApp([SECRET]);
    const [reader, operator] = [cookieOf(await signIn(app, READER_TOKEN, '')), cookieOf(await signIn(app, TOKEN, ''))];
    const anothers = (await app.page('/searchPage.html', operator)).querySelector('.session').elements.csrf.value;
    for (const [cookie, request, status] of [
      [reader, { method: 'POST', body: 'csrf=' }, 403],
      [reader, { method: 'POST', body: `csrf=${anothers}` }, 403],
      [reader, { method: 'GET' }, 405],
      [{}, { method: 'POST', body: 'csrf=' }, 303],
    ]) {
      const response = await app.get('/signOut.html', cookie, request);
      expect([response.status, response.headers['set-cookie']]).to.eql([status, undefined]);
    }
  });

  it('offers no sign-in where no token is set', async () => {
    const app = await serveApp(lanternPages(1), { token: undefined, readerToken: undefined });
    expect(linkNamed(await app.page('/searchPage.html'), 'Sign in')).to.equal(undefined);
  });

  it('can require a token for everything but health and its own assets', async () => {
    const app = await serveApp(lanternPages(1), { requireToken: true });
    const stored = 'url=http://s.test/lamp/0';
    const paths = ['searchPage.html', 'help.html', 'manual/', `cached.html?${stored}`, `api/page?${stored}`];
    for (const path of [...paths, 'api/search?q=a', 'api/complete?q=a', 'api/openapi.json']) {
      expect((await app.get(`/${path}`)).status, path).to.equal(401);
      expect((await app.get(`/${path}`, bearer(READER_TOKEN))).status, path).to.equal(200);
    }
    expect((await app.get('/ready')).status).to.equal(200);
  });

  it('answers those with no token as if private pages were not there', async () => {
    const [app, without] = [await serveApp([...lanternPages(3), SECRET]), await serveApp(lanternPages(3))];
    const stored = `url=${SECRET.header.url}`;
    const queries = ['lantern', 'zanzibar', 'zanzibra', 'zan*', 'site:intranet.example'];
    const paths = [
      ...queries.map((q) => `/api/search?facets=1&q=${q}`),
      ...['/api/complete?q=zan', `/api/page?${stored}`, `/cached.html?${stored}`, '/searchPage.html'],
    ];
    const seen = async (server, path, headers) =>
      (await server.get(path, headers)).text.replace(/"(?:tookMs|score)":[\d.e-]+/g, '');
    for (const path of paths) {
      expect(await seen(app, path), path).to.equal(await seen(without, path));
      expect(await seen(app, path, bearer(READER_TOKEN)), path).not.to.equal(await seen(without, path));
    }
  });

  it('gives scores that do not tell which words a private page has', async () => {
    const decoy = page(SECRET.header.url, article('Salaries', 'The candles of timbuktu.'), { private: true });
    const [one, other] = [await serveApp([...lanternPages(3), SECRET]), await serveApp([...lanternPages(3), decoy])];
    for (const q of ['lantern', 'lamp+OR+zanzibar', 'lamp+OR+zan*']) {
      const resultsOf = async (app) => (await app.get(`/api/search?explain=1&q=${q}`)).json.results;
      expect(await resultsOf(one), q)
        .to.have.length(3)
        .and.eql(await resultsOf(other));
    }
  });

  it('keeps private answers out of caches, and shows them to all once they are declared public', async () => {
    const signedIn = await (await serveApp([SECRET])).get('/searchPage.html?q=zanzibar', bearer(TOKEN));
    expect(signedIn.headers['cache-control']).to.equal('no-store');
    expect(textsOf(signedIn.document, '.badge')).to.eql(['Private']);
    expect(
      (await (await serveApp([SECRET], { publishPrivate: true })).get('/api/search?q=zanzibar')).json.total,
    ).to.equal(1);
  });

  it('lets only the allowed origins read the API, and never with cookies', async () => {
    const app = await serveApp(lanternPages(1), { allowOrigin: ['https://Docs.Example/'] });
    const allowed = async (path, origin, method) => {
      const { headers } = await app.get(path, { origin }, { method });
      expect(headers).not.to.have.property('access-control-allow-credentials');
      return headers['access-control-allow-origin'];
    };
    const own = 'https://docs.example';
    for (const [path, method] of [['/api/search?q=a'], ['/api/search'], ['/api/search', 'OPTIONS']])
      expect(await allowed(path, own, method)).to.equal(own);
    expect(await allowed('/api/search?q=a', `${own}.other.example`)).to.equal(undefined);
    expect(await allowed('/searchPage.html', own)).to.equal(undefined);
  });

  for (const prefix of ['/find', '/api']) {
    it(`works under ${prefix}, whether or not the proxy takes that off`, async () => {
      const app = await serveApp(lanternPages(12), { publicUrl: `https://search.example${prefix}/` });
      expect((await app.get(prefix)).headers.location).to.equal(`${prefix}/searchPage.html`);
      for (const start of [prefix, '']) {
        expect((await app.get(`${start}/api/search?q=lantern`)).json.total).to.equal(12);
        const { text } = await app.get(`${start}/searchPage.html?q=lantern`);
        const own = [...text.matchAll(/="(\/[^"]*)"/g)].map(([, address]) => address);
        expect(own).to.have.length.above(10);
        expect(own.filter((address) => !address.startsWith(`${prefix}/`))).to.eql([]);
      }
      expect((await app.get('/opensearch.xml')).text).to.include(`"https://search.example${prefix}/searchPage.html?q=`);
    });
  }

  it('refuses a bad option by name', () => {
    const bad = [
      { publicUrl: 'example.org' },
      { basePath: '//other.example' },
      { accent: 'red; }' },
      { token: 'short' },
      { allowOrigin: ['https://example.org/docs'] },
      { requireToken: true },
      { readerToken: TOKEN, token: TOKEN },
    ];
    for (const options of bad) expect(() => createApp({}, options)).to.throw(InputError, Object.keys(options)[0]);
  });
});
