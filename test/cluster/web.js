import { setTimeout as sleep } from 'node:timers/promises';
import { DataFolder, QUEUES, SqlPageStore } from '#dist/common/index.js';
import { dowserJson, eventually, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { embedded } from '../support/stage.js';
import { page, redirect, serveSite } from '../support/sites.js';

const letters = (number) => number.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]);

/** The one word that only this page has. */
export const wordOf = (host, number) => `w${letters(host)}x${letters(number)}k`;

/**
 * Sites that lean on each other in every way that a cluster has to hand over: links, redirects, copies, sitemaps and a
 * robots.txt that lies on the next host. Each has `size` pages of its own, in a tree.
 */
export async function serveWeb(hosts, size, answerMs = 0) {
  const sites = await Promise.all(Array.from({ length: hosts }, () => serveSite({})));
  sites.forEach((site, host) => {
    const next = sites[(host + 1) % hosts];
    const routes = {
      '/robots.txt': host === 0 ? redirect(next.url('/robots.txt')) : 'User-agent: *\nDisallow: /secret',
      '/sitemap.xml': { headers: { 'content-type': 'text/plain' }, body: site.url('/listed') },
      '/': page(
        `home ${wordOf(host, size)}`,
        '/p/0',
        '/away',
        '/bounce',
        '/shared',
        '/secret',
        '/gone',
        next.url('/inbound'),
      ),
      '/listed': page(`listed ${wordOf(host, size + 1)}`),
      '/inbound': page(`inbound ${wordOf(host, size + 2)}`, 'http://elsewhere.test/'),
      '/away': redirect(next.url('/arrival'), 301),
      '/arrival': page(`arrival ${wordOf(host, size + 3)}`),
      '/bounce': redirect(next.url('/back')),
      '/back': redirect(sites.at(host - 1).url('/bounced')),
      '/bounced': page(`bounced ${wordOf(host, size + 4)}`),
      '/shared': page('the same on every host'),
    };
    for (let number = 0; number < size; number++) {
      const children = [1, 2, 3, 4].map((child) => number * 4 + child).filter((child) => child < size);
      const html = page(
        `otter ${wordOf(host, number)}`,
        ...children.map((child) => `/p/${child}`),
        next.url(`/p/${(number * 7) % size}`),
      );
      routes[`/p/${number}`] = () => sleep(answerMs, html);
    }
    site.routes = routes;
  });
  const requests = () => sites.reduce((sum, site) => sum + site.requests.length, 0);
  return {
    sites,
    seeds: sites.map((site) => site.url()),
    requests,
    forget: () => sites.forEach((site) => site.forget()),
  };
}

/** By URL key: the HTML of a page, or the page that an alias ends at. */
export async function contentsOf(records) {
  const byKey = new Map();
  for await (const record of records)
    byKey.set(record.key, record.kind === 'page' ? { html: Buffer.from(record.raw).toString() } : record);
  const end = (key) => (byKey.get(key)?.target === undefined ? key : end(byKey.get(key).target));
  return Object.fromEntries([...byKey].map(([key, { html }]) => [key, html ?? `-> ${end(key)}`]));
}

export const storedIn = (cluster) => contentsOf(new SqlPageStore(cluster.sql).current());

/** What one embedded crawler makes of the web. */
export async function embeddedRun(web, flags = []) {
  const data = temporaryFolder();
  const { pages } = await dowserJson(['crawl', ...web.seeds, '--data', data, ...flags]);
  web.forget();
  return { data, pages, contents: await contentsOf(embedded.crawlPlace(new DataFolder(data)).records()) };
}

/** The commands that the current test has started, whose logs are shown if it fails. */
export const started = [];

export function startOn(cluster, ...args) {
  const command = Object.assign(startDowser(args, { env: cluster.env }), { name: args[0] });
  started.push(command);
  return command;
}

export const jsonOn = (cluster, ...args) => dowserJson(args, { env: cluster.env });

export const startCrawlers = (cluster, count, ...args) =>
  Array.from({ length: count }, () => startOn(cluster, 'crawl', '--threads', 1, '--json', ...args));

export function summariesOf(crawlers) {
  return Promise.all(
    crawlers.map(async ({ finished }) => {
      const { code, stdout, stderr } = await finished;
      if (code !== 0) throw new Error(`a crawler exited with ${code}: ${stderr}`);
      return JSON.parse(stdout);
    }),
  );
}

export async function serveCluster(cluster, ...flags) {
  const server = startOn(cluster, 'serve', '--port', 0, '--token', TOKEN, ...flags);
  const origin = await eventually(() => /Search: (http:\/\/[^/]+)/.exec(server.stderr)?.[1]);
  server.get = (path, headers) => fetch(origin + path, { headers });
  server.asOperator = (path) => server.get(path, { authorization: `Bearer ${TOKEN}` });
  return server;
}

const TOKEN = 'operator-token-for-tests';

/** The URLs that the index has as pages. */
export async function indexedIn({ opensearch, settings }) {
  const body = { query: { term: { kind: 'page' } }, size: 10_000, stored_fields: ['head'] };
  const reply = await opensearch.call(`${settings.clusterName}-pages/_search`, { body }).catch(() => undefined);
  return (reply?.hits.hits ?? []).map(({ fields }) => JSON.parse(fields.head[0]).url).sort();
}

export const pagesOf = (contents) =>
  Object.keys(contents)
    .filter((key) => !contents[key].startsWith('->'))
    .sort();

/** A failure names the pages that differ, and says where the messages are. */
export async function indexHas(cluster, contents) {
  const expected = pagesOf(contents);
  let found;
  try {
    await eventually(
      async () => (found = await sleep(200, await indexedIn(cluster))).join() === expected.join(),
      90_000,
    );
  } catch (cause) {
    const { rabbit } = cluster;
    const queues = await rabbit.use((channel) =>
      Promise.all(QUEUES.map((name) => channel.checkQueue(rabbit.queue(name)))),
    );
    const missing = expected.filter((url) => !found.includes(url));
    const extra = found.filter((url) => !expected.includes(url));
    throw new Error(`The index differs from the store: ${JSON.stringify({ missing, extra, queues })}`, { cause });
  }
}
