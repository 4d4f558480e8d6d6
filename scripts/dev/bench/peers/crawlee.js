// node crawlee.js SEED: crawls a host, keeps title and text, and prints the pages a second. Its queue is in memory.
import { createWriteStream } from 'node:fs';
import { CheerioCrawler, Configuration, log } from '@crawlee/cheerio';

log.setLevel(log.LEVELS.OFF);
const kept = createWriteStream('pages.jsonl');

async function requestHandler({ $, request, enqueueLinks }) {
  if (typeof $ !== 'function') return;
  kept.write(`${JSON.stringify([request.url, $('title').text(), $('body').text()])}\n`);
  await enqueueLinks();
}

const options = { requestHandler, minConcurrency: 16, maxConcurrency: 32, maxRequestRetries: 0 };
const crawler = new CheerioCrawler(options, new Configuration({ persistStorage: false }));
const startedAt = performance.now();
const { requestsFinished } = await crawler.run([process.argv[2]]);
console.log(String((1000 * requestsFinished) / (performance.now() - startedAt)));
