// What must be true of the data that release 0.1 wrote, in a folder or in a cluster. `options` point a command at it.
import { cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'chai';
import {
  ALL,
  FORMER_WORDS,
  INDEXED,
  NOT_YET_FETCHED,
  PUBLIC,
  REMOVED,
  STATUSES,
  STORED,
} from '../fixtures/release-0.1/web.js';
import { dowserJson, eventually, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';

const TOKEN = 'operator-token-for-tests';
const urlsOf = (pages) => pages.map(({ url }) => url);

/** A working folder whose `data` is a copy of the fixture. */
export function copyReleasedFolder() {
  const cwd = temporaryFolder();
  cpSync(new URL('../fixtures/release-0.1/data', import.meta.url), join(cwd, 'data'), { recursive: true });
  return cwd;
}

export async function expectStored(pages, options) {
  const file = join(temporaryFolder(), 'pages.jsonl');
  await dowserJson(['export', file], options);
  const exported = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse);
  expect(urlsOf(exported)).to.have.members(urlsOf(pages));
  for (const { url, word, html, isPrivate = false } of pages) {
    const page = exported.find((page) => page.url === url);
    expect(page, url).to.include({ private: isPrivate, title: /<title>(.*?)</.exec(html)[1] });
    expect(page.text, url).to.include(word);
  }
}

export async function expectSound(pages, options) {
  expect(await dowserJson(['check'], options)).to.deep.include({ ok: true, problems: [], pages: pages.length });
}

export async function expectStatuses(options) {
  for (const [url, status] of Object.entries({ ...STATUSES, [INDEXED[1].url]: 'indexed' }))
    expect((await dowserJson(['why', url], options)).status, url).to.equal(status);
}

/** Starts `serve`, which must come to find `pages` by itself, and must show strangers no private page meanwhile. */
export async function expectServed(pages, options) {
  const server = startDowser(['serve', '--port', 0, '--threads', 1, '--token', TOKEN], options);
  try {
    const origin = await eventually(() => /Search: (http:\/\/[^/]+)/.exec(server.stderr)?.[1]);
    const get = (path, parameters, token) =>
      fetch(`${origin}${path}?${new URLSearchParams(parameters)}`, {
        headers: token ? { authorization: `Bearer ${token}` } : {},
      });
    const found = async (q, token) => {
      const response = await get('/api/search', { q, correct: false }, token);
      return response.status === 503 ? [] : urlsOf((await response.json()).results);
    };
    const privatePages = pages.filter(({ isPrivate }) => isPrivate);
    await eventually(async () => {
      for (const { word } of privatePages) expect(await found(word), word).to.eql([]);
      for (const { word } of pages) if ((await found(word, TOKEN)).length === 0) return false;
      return true;
    }, 60_000);

    for (const { url, word, isPrivate, isNoarchive } of pages) {
      expect(await found(`${word} site:${new URL(url).host}`, TOKEN), word).to.eql([url]);
      expect(await found(word), word).to.eql(isPrivate ? [] : [url]);
      const text = await get('/api/page', { url }, TOKEN);
      if (isNoarchive) expect(text.status).to.equal(403);
      else expect(await text.text(), url).to.include(word);
    }
    for (const { url, word } of privatePages) {
      for (const path of ['/api/page', '/cached.html']) expect((await get(path, { url })).status, url).to.equal(404);
      expect((await (await get('/api/complete', { q: word.slice(0, -1) })).json()).completions).to.eql([]);
    }
    for (const word of FORMER_WORDS) expect(await found(word, TOKEN), word).to.eql([]);
    expect((await get('/api/page', { url: REMOVED.url }, TOKEN)).status).to.equal(404);
    expect((await (await get('/api/page', { url: `${PUBLIC}/old-lens` }, TOKEN)).json()).url).to.equal(
      `${PUBLIC}/lens`,
    );
    expect(await (await get('/cached.html', { url: `${PUBLIC}/wicks` })).text()).to.include('<em>square</em>');
  } finally {
    server.kill('SIGKILL');
    await server.finished;
  }
}

export async function expectCrawlCarriesOn(web, options) {
  expect(await dowserJson(['crawl', '--threads', 1], options)).to.include({ pages: ALL.length });
  expect(web.requested).to.include.members(urlsOf(NOT_YET_FETCHED));
  const settled = urlsOf([...STORED, REMOVED]);
  expect(web.requested.filter((url) => settled.includes(url))).to.eql([]);
}

export async function expectRefreshKeepsAll(web, options) {
  expect(await dowserJson(['crawl', '--refresh', '--threads', 1], options)).to.include({ pages: ALL.length });
  expect(web.requested).to.include.members(urlsOf(ALL)).and.not.include(REMOVED.url);
}
