// node search.js URL QUERY: crawls a site into memory, and prints its best pages for a query.
import { Dowser } from 'dowser';

const [site, query] = process.argv.slice(2);
const dowser = new Dowser({ memory: true });

const { pages } = await dowser.crawl(site, { maxPages: 100 });
await dowser.index();
const { total, results } = await dowser.search(query, { size: 5 });
await dowser.close();

console.log(`${total} of ${pages} pages match.`);
for (const { title, url } of results) console.log(`${title}\n  ${url}`);
