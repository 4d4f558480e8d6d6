// npm run test:conformance -- FOLDER: runs the public robots.txt, HTML encoding, date and document test data that FOLDER holds.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { prepareCheckout } from '../../scripts/launch/checkout.js';

await prepareCheckout();
const { extractPage, htmlEncoding, isoDay, SCHEMA, targetOf } = await import('#dist/common/index.js');
const { RobotsRules } = await import('#dist/crawler/fetch/robots/RobotsRules.js');
const { checkDocuments } = await import('./documentWords.js');

const folder = process.argv[2];
if (!folder) throw new Error('Name the folder that holds robotstxt-spec, html5lib-encoding, dates and documents.');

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

const [LEAST_DATE_ACCURACY, LEAST_DATE_PRECISION] = [0.82, 0.9];

function dateResults() {
  const lines = readFileSync(join(folder, 'dates', 'gold.jsonl'), 'utf8')
    .trim()
    .split('\n');
  return lines.map((line) => {
    const { file, url, date } = JSON.parse(line);
    const bytes = gunzipSync(readFileSync(join(folder, 'dates', file)));
    const header = { url, encoding: htmlEncoding(bytes, undefined, 'UTF-8'), fetchedAt: Date.now() };
    const found = SCHEMA.valuesOf({ header, document: extractPage(bytes, header) }).numbers.date;
    return { isDated: found !== undefined, isRight: found !== undefined && isoDay(found) === date };
  });
}

/** Gives whether the figures are good enough. */
function reportDates(name, results) {
  const right = results.filter(({ isRight }) => isRight).length;
  const [accuracy, precision] = [right / results.length, right / results.filter(({ isDated }) => isDated).length];
  console.log(
    `dates, ${name}: accuracy ${accuracy.toFixed(3)}, precision ${precision.toFixed(3)} on ${results.length} pages`,
  );
  return accuracy >= LEAST_DATE_ACCURACY && precision >= LEAST_DATE_PRECISION;
}

const dates = dateResults();
// The rules were written with only the first, third, fifth... page in view.
['tuning half', 'held-out half'].forEach((name, half) =>
  reportDates(
    name,
    dates.filter((_, at) => at % 2 === half),
  ),
);
if (!reportDates('all', dates)) process.exitCode = 1;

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

if (!(await checkDocuments(join(folder, 'documents')))) process.exitCode = 1;
