// node crawlee.js SEED BROWSER TABS: renders a host, keeps the HTML, and prints the pages and the seconds.
// It is told what to wait for, which spares it any guessing.
import { createWriteStream } from 'node:fs';
import { Configuration, log, PlaywrightCrawler } from '@crawlee/playwright';

log.setLevel(log.LEVELS.OFF);
const [seed, executablePath, tabs] = process.argv.slice(2);
const kept = createWriteStream('pages.jsonl');

async function requestHandler({ page, request, enqueueLinks }) {
  await page.waitForSelector('article');
  kept.write(`${JSON.stringify([request.url, await page.content()])}\n`);
  await enqueueLinks();
}

const args = ['--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--blink-settings=imagesEnabled=false'];
const options = {
  requestHandler,
  minConcurrency: Number(tabs),
  maxRequestRetries: 0,
  launchContext: { launchOptions: { executablePath, args } },
  browserPoolOptions: { useFingerprints: false },
};
const crawler = new PlaywrightCrawler(options, new Configuration({ persistStorage: false }));
const startedAt = performance.now();
const { requestsFinished } = await crawler.run([seed]);
console.log(JSON.stringify({ pages: requestsFinished, seconds: (performance.now() - startedAt) / 1000 }));
