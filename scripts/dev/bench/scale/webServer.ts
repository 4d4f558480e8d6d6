// node webServer.js PORT PAGES_PER_HOST LATENCY_MS: serves the generated web, each host on a loopback address of its own.
import { once } from 'node:events';
import { createServer } from 'node:http';
import { GeneratedPages, hostAddress, HOSTS } from './generatedPages.js';

const [port, pagesPerHost, latencyMs] = process.argv.slice(2).map(Number);
const pages = new GeneratedPages(pagesPerHost, port);
let served = 0;

for (let host = 0; host < HOSTS; host++) {
  const server = createServer({ keepAliveTimeout: 60_000 }, ({ url = '/' }, response) => {
    if (url === '/served') return void response.end(String(served));
    const answer = (): void => {
      const html = pages.html(host, url);
      if (html !== undefined) served++;
      response.statusCode = html === undefined ? 404 : 200;
      response.setHeader('content-type', 'text/html; charset=utf-8').end(html ?? '');
    };
    if (latencyMs > 0) setTimeout(answer, latencyMs);
    else answer();
  });
  await once(server.listen(port, hostAddress(host)), 'listening');
}
