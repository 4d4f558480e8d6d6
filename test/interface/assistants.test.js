import { fileURLToPath } from 'node:url';
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Client as OlderClient } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport as OlderStdio } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport as OlderHttp } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect } from 'chai';
import { DataFolder } from '#dist/common/index.js';
import { eventually } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { indexEntries, page } from '../support/searching.js';
import { aroundSearch, article, bearer, closeApps, READER_TOKEN, serveApp, TOKEN } from './serving.js';

const filler = (from) =>
  Array.from({ length: 400 }, (_, at) => `<p>Line ${from + at} is dull, and says nothing of any use.`).join('');
const PAGES = [
  page(
    'guide',
    `<title>Guide</title>${filler(0)}<h2 id="wick">Wicks</h2><pre>trim(wick)\n  gently</pre><h2 id="oil">Oil</h2><p>Pour it.`,
  ),
  page('long', `<title>Long</title>${filler(1000)}${filler(2000)}<p>The gazebo is at the end.`),
  page('shy', article('Shy'), { noarchive: true }),
  page('pay', article('Salaries', 'The pay in zanzibar.'), { private: true }),
];
const INFO = { name: 'test', version: '1' };
const CLIENTS = {
  'the client': {
    create: () => new Client(INFO, { versionNegotiation: { mode: 'auto' } }),
    Http: StreamableHTTPClientTransport,
    Stdio: StdioClientTransport,
  },
  'the older client': { create: () => new OlderClient(INFO), Http: OlderHttp, Stdio: OlderStdio },
};
const CALL = { jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'search', arguments: { query: 'wick' } } };
const post = (app, headers, message = CALL) =>
  app.get(
    '/mcp',
    { accept: 'application/json, text/event-stream', 'content-type': 'application/json', ...headers },
    { method: 'POST', body: JSON.stringify(message) },
  );

describe('assistants', () => {
  const clients = [];
  afterEach(() => Promise.all(clients.splice(0).map((client) => client.close())).then(closeApps));

  /** Gives a function that calls a tool, and gives its value or the text of its error. */
  async function connect({ create }, transport) {
    const client = create();
    clients.push(client);
    await client.connect(transport);
    const { tools } = await client.listTools();
    expect(tools.map(({ name, annotations }) => [name, annotations.readOnlyHint])).to.eql([
      ['search', true],
      ['fetch', true],
    ]);
    return async (name, given) => {
      const { content, structuredContent, isError } = await client.callTool({ name, arguments: given });
      if (isError) return content[0].text;
      expect(JSON.parse(content[0].text)).to.eql(structuredContent);
      return structuredContent;
    };
  }
  const overHttp = (app, kind = CLIENTS['the client'], headers = {}) =>
    connect(kind, new kind.Http(new URL(`${app.url}/mcp`), { requestInit: { headers } }));

  async function expectSection(call) {
    const [found] = (await call('search', { query: 'trim wick' })).results;
    expect(found).to.include({ title: 'Guide', url: 'http://s.test/guide#wick', section: 'Wicks' });
    expect(found.snippet).to.include('trim(wick)');
    const fetched = await call('fetch', { id: found.id });
    expect(fetched).to.include({ id: found.id, url: found.url, text: '## Wicks\n\n```\ntrim(wick)\n  gently\n```' });
    expect(await call('fetch', { id: 'http://s.test/shy' })).to.include('no copy');
    return fetched;
  }

  for (const [name, kind] of Object.entries(CLIENTS)) {
    it(`lets ${name} read the matching section over HTTP, as the API gives it`, async () => {
      const app = await serveApp(PAGES);
      const { url, text } = await expectSection(await overHttp(app, kind));
      expect((await app.get(`/api/page?format=markdown&url=${encodeURIComponent(url)}`)).json.text).to.equal(text);
    });

    it(`lets ${name} do so over stdio`, async () => {
      const data = new DataFolder(temporaryFolder());
      await indexEntries(data, PAGES);
      const args = [fileURLToPath(import.meta.resolve('#dist/scripts/dowser.js')), 'mcp', '--data', data.root];
      await expectSection(
        await connect(kind, new kind.Stdio({ command: process.execPath, args, cwd: data.root, stderr: 'ignore' })),
      );
    });
  }

  it('gives a long text in parts, and names the one with the answer', async () => {
    const call = await overHttp(await serveApp(PAGES));
    const [{ id }] = (await call('search', { query: 'gazebo' })).results;
    expect((await call('fetch', { id })).text)
      .to.include('gazebo')
      .and.have.length.below(13_000);
    const texts = [];
    for (let next = 'http://s.test/long'; next;) {
      const { text, metadata } = await call('fetch', { id: next });
      texts.push(text);
      next = metadata.next;
    }
    expect(texts).to.have.length.above(2);
    expect(texts.join('\n').match(/^Line/gm)).to.have.length(800);
    expect(await call('fetch', { id: id.replace(/\d+$/, '99') })).to.include('names a part');
    expect(await call('fetch', { id: 'gazebo' })).to.include('id of a search result');
  });

  it('shows private pages only to a token', async () => {
    const app = await serveApp(PAGES);
    const [visitor, reader] = [await overHttp(app), await overHttp(app, undefined, bearer(READER_TOKEN))];
    expect(await visitor('search', { query: 'zanzibar' })).to.eql({ results: [] });
    expect(await visitor('fetch', { id: 'http://s.test/pay' })).to.equal(
      await visitor('fetch', { id: 'http://s.test/none' }),
    );
    expect((await reader('fetch', { id: 'http://s.test/pay' })).text).to.include('zanzibar');
  });

  it('is guarded like the API', async () => {
    let release;
    const replace = aroundSearch((search) => new Promise((resolve) => (release = resolve)).then(search));
    const app = await serveApp(PAGES, { requireToken: true, maxPending: 1 }, { replace });
    const reader = bearer(READER_TOKEN);
    expect((await post(app)).status).to.equal(401);
    expect((await post(app, { ...reader, host: 'other.example' })).status).to.equal(403);
    expect((await post(app, { ...reader, origin: 'https://other.example' })).status).to.equal(403);
    expect((await post(app, reader, [CALL, CALL])).status).to.equal(400);
    expect((await app.get('/mcp', reader)).status).to.equal(405);
    const first = post(app, reader);
    await eventually(() => release);
    expect((await post(app, reader)).status).to.equal(503);
    release();
    expect((await first).text).to.include('guide#wick');
  });

  it('limits each visitor if asked, but not the operator or the health check', async () => {
    const app = await serveApp(PAGES, { rateLimit: 2 });
    const statuses = async (ask) => [(await ask()).status, (await ask()).status, (await ask()).status];
    expect(await statuses(() => post(app))).to.eql([200, 200, 429]);
    expect(await statuses(() => app.get('/api/search?q=a'))).to.eql([200, 200, 429]);
    const { headers, json } = await app.get('/api/search?q=a', { 'x-forwarded-for': '192.0.2.1' });
    expect([Number(headers['retry-after']) > 0, json.error.code]).to.eql([true, 'rate_limited']);
    expect(await statuses(() => app.get('/api/search?q=a', bearer(TOKEN)))).to.eql([200, 200, 200]);
    expect(await statuses(() => app.get('/health'))).to.eql([200, 200, 200]);
  });
});
