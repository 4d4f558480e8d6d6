import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { seededRandom } from '../harness/figures.js';

const SHELL =
  '<!doctype html><html lang="en"><title>Manual</title><link rel="stylesheet" href="/app.css"><div id="app"></div><script src="/app.js"></script>';
/** About 200 KB, in the place of a framework. */
const LIBRARY = Array.from(
  { length: 3000 },
  (_, n) => `function part${n}(a, b) { return { n: ${n}, all: [a, b].join(' ') }; }`,
);
const SCRIPT = `${LIBRARY.join('\n')}
fetch('/api' + location.pathname).then((answer) => answer.json()).then(({ title, paragraphs, links }) => {
  document.title = title;
  app.innerHTML = '<nav>' + links.map((href) => '<a href="' + href + '">' + href + '</a>').join(' ') + '</nav>' +
    '<article><h1>' + title + '</h1><p>' + paragraphs.join('<p>') + '</article>';
});`;
const FILES: Record<string, [type: string, body: string] | undefined> = {
  '/app.js': ['text/javascript', SCRIPT],
  '/app.css': ['text/css', 'article { max-width: 40em }'],
  '/robots.txt': ['text/plain', ''],
  '/sitemap.xml': ['application/xml', '<urlset></urlset>'],
};

/** Serves a generated application whose pages are all empty without JavaScript. Resolves to its first page. */
export async function serveApplication(pages: number): Promise<string> {
  const server = createServer(({ url = '' }, response) => {
    const number = /^\/api\/page\/(\d+)$/.exec(url)?.[1];
    const [type, body] =
      FILES[url] ??
      (number ? ['application/json', JSON.stringify(content(Number(number), pages))] : ['text/html', SHELL]);
    response
      .writeHead(200, { 'content-type': type, 'cache-control': FILES[url] ? 'max-age=3600' : 'no-cache' })
      .end(body);
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/page/0`;
}

function content(number: number, pages: number): object {
  const random = seededRandom(number);
  const words = (count: number): string =>
    Array.from({ length: count }, () =>
      Math.floor(random() * 36 ** 5)
        .toString(36)
        .replace(/\d/g, 'e'),
    ).join(' ');
  const links = Array.from({ length: 10 }, (_, at) => `/page/${(10 * number + at + 1) % pages}`);
  return { title: words(3), paragraphs: Array.from({ length: 12 }, () => words(60)), links };
}
