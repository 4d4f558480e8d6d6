import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { join } from 'node:path';
import { crawlSettings, MANUAL_FOLDER, MANUAL_URL, SettingSources } from '../../common/index.js';
import { crawl, type CrawlOptions, type CrawlSummary, parseSeeds } from '../../crawler/index.js';

/** Serves the manual on a loopback port of its own, and crawls it as a staging server for MANUAL_URL. */
export async function crawlManual(options: CrawlOptions): Promise<CrawlSummary> {
  const pages = new Set(readdirSync(MANUAL_FOLDER).filter((name) => name.endsWith('.html')));
  const server = createServer(({ url = '/' }, response) => {
    const name = url === '/' ? 'index.html' : url.slice(1);
    response.writeHead(pages.has(name) ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    response.end(pages.has(name) ? readFileSync(join(MANUAL_FOLDER, name)) : '');
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  try {
    const source = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`;
    const seeds = parseSeeds([{ text: source, source: 'manual', relativeTo: '.' }], MANUAL_URL);
    // Patterns and proxies are meant for the user's own sites. The refresh follows the manual through upgrades.
    const defaults = new SettingSources().read(crawlSettings);
    const settings = {
      ...options.settings,
      ...defaults,
      maxPages: options.settings.maxPages,
      refresh: true,
      quick: false,
      confirmRemovals: true,
    };
    return await crawl({ ...options, seeds, settings, variables: {} });
  } finally {
    server.close();
  }
}
