import { once } from 'node:events';
import { request } from 'node:http';
import { text } from 'node:stream/consumers';
import { SettingSources } from '#dist/common/index.js';
import { createApp, createLogger, listen } from '#dist/interface/index.js';
import { Application } from '#dist/scripts/app/Application.js';
import { Operator } from '#dist/scripts/app/Operator.js';
import { FolderPages } from '#dist/scripts/app/FolderPages.js';
import { FolderReports } from '#dist/scripts/app/FolderReports.js';
import { indexEntries, memoryFolder, page, serviceOver } from '../support/searching.js';

// After the imports above: jsdom requires a module that they import.
const { JSDOM } = await import('jsdom');

export const TOKEN = 'operator-token-0123456789';
export const READER_TOKEN = 'reader-token-0123456789';
export const bearer = (token) => ({ authorization: `Bearer ${token}` });

const running = new Set();
export const closeApps = () => Promise.all([...running].map((app) => app.close()));

export const article = (title, body = title) => `<!doctype html><html lang="en"><title>${title}</title><p>${body}</p>`;

/** `count` different pages that all have the word `lantern`. */
export const lanternPages = (count) =>
  Array.from({ length: count }, (_, at) => page(`lamp/${at}`, article(`Lamp ${at}`, `A lantern of model m${at}.`)));

/** Sends just the given headers, on a connection of its own, and follows no redirect. */
export async function ask(url, headers = {}, { method, body } = {}) {
  const [response] = await once(request(url, { headers, method, agent: false }).end(body), 'response');
  const content = await text(response);
  return {
    status: response.statusCode,
    headers: response.headers,
    text: content,
    get json() {
      return JSON.parse(content);
    },
    get document() {
      return new JSDOM(content, { url, contentType: response.headers['content-type'].replace(/\w+\+/, '') }).window
        .document;
    },
  };
}

/**
 * Indexes log entries and serves them on loopback until `closeApps`. With no entries there is no index.
 * `replace` gets the real dependencies, and gives those to use in their place.
 */
export async function serveApp(entries, options = {}, { data = memoryFolder(), settings, replace } = {}) {
  if (entries.length > 0) await indexEntries(data, entries);
  const log = [];
  const searcher = serviceOver(data, settings);
  const logger = createLogger((line) => log.push(line), true);
  const real = {
    searcher,
    logger,
    pages: new FolderPages(data),
    reports: new FolderReports(data),
    operations: new Operator(new Application(new SettingSources(), { memory: true })),
  };
  const koa = createApp({ ...real, ...replace?.(real) }, { token: TOKEN, readerToken: READER_TOKEN, ...options });
  const server = await listen(koa.callback(), '127.0.0.1', 0);
  const app = {
    data,
    log,
    url: server.url,
    get: (path, headers, more) => ask(server.url + path, headers, more),
    page: async (path, headers) => (await app.get(path, headers)).document,
    async close() {
      running.delete(app);
      await server.close();
      searcher.close();
    },
  };
  running.add(app);
  return app;
}

/** For `replace`: each search goes through `around`, which gets a function that does the real one. */
export function aroundSearch(around) {
  return ({ searcher }) => ({
    searcher: Object.assign(Object.create(searcher), { search: (asked) => around(() => searcher.search(asked)) }),
  });
}

export const textsOf = (root, selector) =>
  [...root.querySelectorAll(selector)].map(({ textContent }) => textContent.trim().replace(/\s+/g, ' '));

export const linkNamed = (root, name) =>
  [...root.querySelectorAll('a')].find(({ textContent }) => textContent.trim().startsWith(name));
