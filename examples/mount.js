// node mount.js URL PORT: a server of your own, with Dowser's search page and API under /search.
import { createServer } from 'node:http';
import { Dowser } from 'dowser';

const [site, port] = process.argv.slice(2);
const dowser = new Dowser({ data: './search-data' });
await dowser.crawl(site, { maxPages: 100 });
await dowser.index();

const search = dowser.app({ basePath: '/search', name: 'Our docs' }).callback();
const server = createServer((request, response) => {
  if (request.url?.startsWith('/search/')) search(request, response);
  else response.end('The rest of your application.');
});
server.listen(Number(port), '127.0.0.1', () => {
  const address = /** @type {import('node:net').AddressInfo} */ (server.address());
  console.log(`http://127.0.0.1:${address.port}/search/searchPage.html`);
});
