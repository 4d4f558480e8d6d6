// npm run test:conformance -- FOLDER: runs the public robots.txt and HTML encoding test data that FOLDER holds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { prepareCheckout } from '../../scripts/launch/checkout.js';

await prepareCheckout();
const { htmlEncoding, targetOf } = await import('#dist/common/index.js');
const { RobotsRules } = await import('#dist/crawler/fetch/robots/RobotsRules.js');

const folder = process.argv[2];
if (!folder) throw new Error('Name the folder that holds robotstxt-spec and html5lib-encoding.');

/** Each is explained in docs/crawling.md. */
const ROBOTS_DEPARTURES = ['1.1', '2.1', '3.0'].map((number) => `correctness/non-ascii-paths#${number}`);

function robotsResults() {
  const cases = JSON.parse(readFileSync(join(folder, 'robotstxt-spec', 'cases.json'), 'utf8'));
  return cases
    .filter(({ type }) => type === 'standard')
    .map(({ id, robots, robotsBase64, userAgent, url, allowed }) => {
      const rules = new RobotsRules(
        robotsBase64 ? Buffer.from(robotsBase64, 'base64') : Buffer.from(robots),
        userAgent,
      );
      return {
        id,
        passes: !rules.forbiddingRule(targetOf(new URL(url).href)) === allowed,
        departs: ROBOTS_DEPARTURES.includes(id),
      };
    });
}

function encodingResults() {
  return ['tests1.dat', 'tests2.dat', 'test-yahoo-jp.dat'].flatMap((name) => {
    const text = readFileSync(join(folder, 'html5lib-encoding', name), 'latin1');
    return [...text.matchAll(/^#data\n([^]*?)\n?^#encoding\n(.+)/gm)].map(([, html, label], number) => {
      return {
        id: `${name}#${number}`,
        passes: htmlEncoding(Buffer.from(html, 'latin1')).toLowerCase() === label.trim().toLowerCase(),
        departs: false,
      };
    });
  });
}

for (const [name, results] of [
  ['robots.txt', robotsResults()],
  ['encodings', encodingResults()],
]) {
  const surprises = results.filter(({ passes, departs }) => passes === departs);
  console.log(`${name}: ${results.filter(({ passes }) => passes).length} of ${results.length} cases agree`);
  for (const { id, passes } of surprises)
    console.log(`  ${id} ${passes ? 'agrees, but is listed as a departure' : 'fails'}`);
  if (surprises.length > 0 || results.length === 0) process.exitCode = 1;
}
