import { execFileSync } from 'node:child_process';
import { createSocket } from 'node:dgram';
import { createHash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect } from 'chai';
import { dowserJson, eventually, runDowser, startDowser } from '../support/cli.js';
import { crawlOf, inlineParsers } from '../support/crawling.js';
import { temporaryFolder } from '../support/folders.js';
import { PASSWORD, serveFormSite } from '../support/formSite.js';
import { closeSites, page, redirect, serveSite, shortestGap } from '../support/sites.js';

const quick = { parsers: inlineParsers };
const AUTO = { render: 'auto', browser: process.env.CHROMIUM };
const shell = (script) => `<!doctype html><title>App</title><div id="app"></div><script>${script}</script>`;
const script = (body) => ({ headers: { 'content-type': 'text/javascript' }, body });
const showing = (path) => `fetch('${path}').then((answer) => answer.text()).then((html) => (app.innerHTML = html))`;

describe('rendering', () => {
  afterEach(closeSites);

  it('is off until asked for, then remembered, and sees changes behind an unchanged shell', async () => {
    const body = '<!doctype html><div id="app"></div><script src="/app.js"></script>';
    const site = await serveSite({
      '/': ({ headers }) => (headers['if-none-match'] ? { status: 304 } : { headers: { etag: '"1"' }, body }),
      '/app.js': script(
        `fetch('/data' + (location.hash.slice(1) || '/')).then((answer) => answer.text()).then((html) => (app.innerHTML = html))`,
      ),
      '/data/':
        '<p>Start<a href="#/buttons"></a><a href="#top"></a><a href="#/gone"></a><img src="/a.png"><video src="/b"></video>',
      '/data/buttons': '<h2 id="size">Teal</h2><a href="#/buttons?id=size"></a><a href="#/"></a>',
      '/data/gone': { status: 404, body: '<h1>404 - Not found</h1>' },
    });
    const crawl = await crawlOf(site.url(), {}, quick);
    expect([site.paths(), (await crawl.why(site.url())).text.includes('--render auto')]).to.eql([['/'], true]);
    await crawl.run([], AUTO, quick);
    expect(crawl.texts()).to.eql({ '/': 'Start', '/#/buttons': 'Teal' });
    expect(site.paths().filter((path) => path !== '/')).to.have.members([
      '/app.js',
      '/data/',
      '/data/buttons',
      '/data/gone',
    ]);
    site.routes['/data/buttons'] = '<p>Orange';
    site.routes['/data/'] = { status: 500, body: '<p>Something went wrong' };
    await crawl.refresh({ browser: AUTO.browser }, quick);
    expect(crawl.texts()).to.eql({ '/': 'Start', '/#/buttons': 'Orange' });
  });

  it('renders no plain page under auto, and learns that a site gains nothing', async () => {
    const ping = '<script>fetch("/ran" + location.pathname)</script>';
    const menus = [...'abcdefgh'].map((name) => `/${name}`);
    const site = await serveSite({
      '/': page('Plain words', ...menus) + ping,
      '*': ({ url }) => `<h1>Menu ${url}</h1>${ping}`,
    });
    const crawl = await crawlOf(site.url(), { ...AUTO, perHost: 1 }, quick);
    expect([crawl.paths().length, site.paths().filter((path) => path.startsWith('/ran'))]).to.eql([
      9,
      ['/ran/a', '/ran/b', '/ran/c'],
    ]);
    site.forget();
    await crawl.refresh({ ...AUTO, sites: { [site.origin]: { render: 'always' } } }, quick);
    expect(site.paths().filter((path) => path.startsWith('/ran'))).to.have.length(9);
  });

  it('waits for content however it comes', async () => {
    const pages = {
      '/timer': `<nav>Menu</nav>${shell('app.innerText = "One moment"; setTimeout(() => (app.innerText = "timer"), 1200)')}`,
      '/slow': shell(showing('/late')),
      '/poll': shell('app.innerText = "poll"; fetch("/never"); setInterval(() => fetch("/tick?t=" + Date.now()), 50)'),
      '/shadow': shell('app.attachShadow({ mode: "open" }).innerHTML = "<p>shadow"'),
      '/worker': shell('new Worker("/worker.js").onmessage = ({ data }) => (app.innerText = data)'),
      '/socket': shell('new WebSocket(`ws://${location.host}/`).onmessage = ({ data }) => (app.innerText = data)'),
      '/moved': shell('location.replace("/target")'),
      '/redirected': shell(showing('/old')),
    };
    const site = await serveSite({
      ...pages,
      '/': page('Home', ...Object.keys(pages)),
      '/late': () => new Promise((resolve) => setTimeout(resolve, 1500, 'slow')),
      '/never': () => undefined,
      '/worker.js': script('fetch("/word").then((answer) => answer.text()).then(postMessage)'),
      '/word': 'worker',
      '/old': redirect('/new'),
      '/new': 'redirected',
      '/target': page('target'),
    });
    site.server.on('upgrade', ({ headers }, socket) => {
      const accept = createHash('sha1')
        .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
        .digest('base64');
      const head = `HTTP/1.1 101 OK\r\nUpgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Accept: ${accept}\r\n\r\n`;
      socket
        .on('error', () => {})
        .on('data', () => socket.destroy())
        .write(`${head}\x81\x06socket`, 'latin1');
    });
    const { '/': home, ...texts } = (await crawlOf(site.url(), AUTO, quick)).texts();
    const names = ['timer', 'slow', 'poll', 'shadow', 'worker', 'socket', 'target', 'redirected'];
    expect([home, texts]).to.eql(['Home', Object.fromEntries(names.map((name) => [`/${name}`, name]))]);
  });

  it('loses only the page that spins or crashes', async () => {
    const site = await serveSite({
      '/': page('Home', '/spin', '/crash', '/fine'),
      '/spin': shell('for (;;);'),
      '/crash': shell('for (const all = []; ; ) all.push(new Array(1e7).fill(0.5));'),
      '/fine': shell('alert("Hello"); app.innerText = "Fine"'),
    });
    const crawl = await crawlOf(site.url(), { ...AUTO, perHost: 1, parseTimeout: 8 }, quick);
    expect(crawl.texts()).to.eql({ '/': 'Home', '/fine': 'Fine' });
    for (const path of ['/spin', '/crash'])
      expect((await crawl.why(site.url(path))).text).to.include('rendering failed');
  });

  it('reaches no server that the crawler may not', async () => {
    const other = await serveSite({});
    let contacts = 0;
    other.server.on('connection', () => contacts++);
    const udp = createSocket('udp4')
      .on('message', () => contacts++)
      .unref();
    await new Promise((resolve) => udp.bind(0, '127.0.0.1', resolve));
    const targets = [
      other.url('/x'),
      `http://inside.test:${other.port}/x`,
      `https://localhost:${other.port}/x`,
      '/bounce',
    ];
    const reach = `for (const url of ${JSON.stringify(targets)}) {
      fetch(url).catch(() => {});
      try { new WebSocket(url); new EventSource(url); } catch {}
    }`;
    const tags = targets.map(
      (
        url,
      ) => `<script src="${url}"></script><iframe src="${url}"></iframe><img src="${url}"><link rel=preconnect href="${url}">
      <link rel=prefetch href="${url}"><link rel=stylesheet href="${url}"><object data="${url}"></object>`,
    );
    const site = await serveSite({
      '/': `${shell(`${reach}
        new Worker('/worker.js');
        navigator.serviceWorker.register('/worker.js');
        navigator.sendBeacon('${targets[0]}');
        Object.assign(document.createElement('a'), { href: '${targets[0]}', target: '_blank' }).click();
        const frame = document.body.appendChild(document.createElement('iframe'));
        for (const Peer of [window.RTCPeerConnection, frame.contentWindow.RTCPeerConnection].filter(Boolean)) {
          const peer = new Peer({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
          peer.createDataChannel('');
          peer.setLocalDescription();
        }
        setTimeout(() => (app.innerText = 'Done'), 1000);`)}${tags.join('')}`,
      '/worker.js': script(reach),
      '/bounce': redirect(other.url('/x')),
    });
    const crawl = await crawlOf(site.url(), AUTO, quick);
    udp.close();
    expect([crawl.texts(), contacts]).to.eql([{ '/': 'Done' }, 0]);
    expect(site.paths()).to.include.members(['/worker.js', '/bounce']);
  });

  it('keeps to the delay and to robots.txt', async () => {
    const site = await serveSite({
      '/robots.txt': { headers: { 'content-type': 'text/plain' }, body: 'User-agent: *\nDisallow: /secret' },
      '/': shell(
        `Promise.allSettled(['/a', '/b', '/c', '/secret'].map((path) => fetch(path))).then(() => (app.innerText = 'Done'))`,
      ),
    });
    expect((await crawlOf(site.url(), { ...AUTO, delay: 0.3 }, quick)).texts()).to.eql({ '/': 'Done' });
    expect(site.paths()).to.have.members(['/', '/a', '/b', '/c']);
    expect(shortestGap(site.requests)).to.be.above(200);
    expect(site.requests.every(({ headers }) => headers['user-agent'].startsWith('Dowser/'))).to.equal(true);
  });

  it('gives a login to its own pages and origin only, and changes nothing with it', async () => {
    const open = await serveSite({ '/lib.js': script('') });
    const acts = `fetch('/save', { method: 'POST' }); fetch('/logout'); document.forms[0].submit();`;
    const site = await serveFormSite({
      '/': `<form action="/sent"></form><script src="${open.url('/lib.js')}"></script>${shell(acts + showing('/data'))}`,
      '/data': { headers: { 'access-control-allow-origin': '*' }, body: 'Salaries' },
    });
    open.routes['/'] = shell(`${showing(site.url('/data'))}.catch(() => {}).finally(() => app.append(' seen'))`);
    const crawl = await crawlOf([site.url(), open.url()], { ...AUTO, ...site.settings() }, quick);
    expect(crawl.pages().map((each) => [each.text, each.private === true])).to.have.deep.members([
      ['Salaries', true],
      ['seen', false],
    ]);
    expect([site.opened, site.posts.length]).to.eql([['/', '/data'], 1]);
    expect(open.requests.filter(({ headers }) => headers.cookie)).to.eql([]);
  });

  it('signs in at a form that a script makes, again when the token expires, and once if it is wrong', async () => {
    const [tokens, tries] = [new Map(), []];
    const app = shell(`
      const show = async () => {
        const answer = await fetch('/api' + (location.hash.slice(1) || '/'), { headers: { authorization: sessionStorage.token } });
        app.innerHTML = answer.ok ? await answer.text() : '<input id=user><input id=word type=password><button onclick="go()">Sign in</button>';
      };
      const go = async () => {
        sessionStorage.token = await (await fetch('/token', { method: 'POST', body: word.value })).text();
        show();
      };
      show();`);
    const site = await serveSite({
      '/': app,
      '/token': async (request) => {
        tries.push(await text(request));
        if (tries.at(-1) === PASSWORD) tokens.set(`t${tries.length}`, 3);
        return `t${tries.length}`;
      },
      '*': ({ url, headers: { authorization } }) => {
        if (!(tokens.get(authorization) > 0)) return { status: 401 };
        tokens.set(authorization, tokens.get(authorization) - 1);
        return `<p>${url}<a href="#/a"></a><a href="#/b"></a>`;
      },
    });
    const run = (word) =>
      crawlOf(
        site.url(),
        { ...AUTO, sites: { [site.origin]: { login: { form: { url: '/', fields: { user: 'ada', word } } } } } },
        quick,
      );
    expect((await run(PASSWORD)).texts()).to.eql({ '/': '/api/', '/#/a': '/api/a', '/#/b': '/api/b' });
    expect((await run('wrong')).summary.failedLogins[0].reason).to.include('did not take');
    expect(tries).to.eql([PASSWORD, PASSWORD, 'wrong']);
  });

  it('renders a folder, and its routes survive a rebuild, an export and an import without a browser', async () => {
    const cwd = temporaryFolder();
    mkdirSync(join(cwd, 'site'));
    writeFileSync(join(cwd, 'site/index.html'), '<div id="app"></div><script type="module" src="app.js"></script>');
    writeFileSync(
      join(cwd, 'site/app.js'),
      `app.innerHTML = location.hash ? '<h1>All</h1><h2 id="x">Größe</h2>otters' : '<a href="#/a">More</a>'`,
    );
    const browser = AUTO.browser ? ['--browser', AUTO.browser] : [];
    await dowserJson(['crawl', './site', '--base-url', 'https://docs.test/', '--render', 'auto', ...browser], { cwd });
    const bare = { cwd, env: { PATH: '' } };
    await dowserJson(['export', 'all.warc'], bare);
    await dowserJson(['import', 'all.warc', '--data', 'copy'], bare);
    await dowserJson(['index', '--rebuild', '--data', 'copy'], bare);
    const { results } = await dowserJson(['search', 'größe otters', '--data', 'copy'], bare);
    expect(results.map(({ url, section }) => section?.url ?? url)).to.eql(['https://docs.test/#/a']);
    expect((await runDowser(['crawl', '--browser', 'absent'], bare)).stderr).to.include('no program absent');
  });

  it('leaves no browser behind when the crawl is killed', async () => {
    const site = await serveSite({ '/': shell('fetch("/begun").finally(() => { for (;;); })') });
    const crawling = startDowser(['crawl', site.url(), '--render', 'auto'], {
      env: { DOWSER_BROWSER: AUTO.browser ?? '' },
    });
    await eventually(() => site.paths().includes('/begun'), 60_000);
    const processes = () =>
      execFileSync('ps', ['-A', '-o', 'ppid=,pgid=,stat='], { encoding: 'utf8' })
        .trim()
        .split('\n')
        .map((line) => line.trim().split(/\s+/));
    const [, group] = processes().find(([parent]) => Number(parent) === crawling.pid);
    const living = () => processes().filter(([, each, state]) => each === group && !state.startsWith('Z')).length;
    expect(living()).to.be.above(1);
    crawling.kill('SIGKILL');
    await eventually(() => living() === 0);
  });
});
