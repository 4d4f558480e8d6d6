// npm run test:limits: crawls very large and hostile documents, each in a process with a cap on memory and time.
import { execFileSync } from 'node:child_process';
import { randomBytes } from 'node:crypto';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { deflateSync } from 'node:zlib';
import { prepareCheckout } from '../../scripts/launch/checkout.js';
import { column, docx, paragraph, pdf, xlsx } from '../support/documents.js';

const MOST_MIB = 1536;
const MOST_PROCESSOR_SECONDS = 60;
const CRAWL = `
  const [library, folder, data] = process.argv.slice(2);
  const { Dowser } = await import(library);
  const options = { types: 'all', baseUrl: 'https://share.test/', parseTimeout: 150 };
  const { pages, skipped } = await new Dowser({ data, threads: 1 }).crawl([folder], options);
  const { maxRSS, userCPUTime, systemCPUTime } = process.resourceUsage();
  const outcome = pages === 2 ? 'stored' : skipped[0].examples[0].detail;
  console.log(JSON.stringify({ pages, outcome, mib: maxRSS / 1024, seconds: (userCPUTime + systemCPUTime) / 1e6 }));`;

const pages = (count, lines) =>
  Array.from({ length: count }, (_, page) =>
    column(
      Array.from(
        { length: lines },
        (_, line) => `Check valve v${page} and seal s${line} before the engine is started.`,
      ),
    ),
  );
const sheet = (rows, columns) =>
  xlsx({ Data: `<row>${'<c t="s"><v>0</v></c><c><v>4711</v></c>'.repeat(columns / 2)}</row>`.repeat(rows) }, ['bolt']);
const bomb = () => docx('', { parts: { 'word/document.xml': Buffer.alloc(300 << 20, ' ') } });

/** The same, with a directory that understates the size of each entry. */
function lyingBomb() {
  const file = bomb();
  for (let at = 0; (at = file.indexOf('PK\x01\x02', at + 1, 'latin1')) > 0;)
    file.writeUInt32LE(Math.min(file.readUInt32LE(at + 24), 1000), at + 24);
  return file;
}

const CASES = [
  ['5,000 pages.pdf', () => pdf(pages(5000, 40)), /stored/],
  ['20,001 pages.pdf', () => pdf(pages(20_001, 1)), /more than 20,000 pages/],
  ['120 MiB.pdf', () => pdf(['Photos'], { info: { Pictures: randomBytes(60 << 20).toString('hex') } }), /stored/],
  ['129 MiB.pdf', () => Buffer.alloc(129 << 20), /--max-document-size/],
  ['bomb.pdf', () => pdf([deflateSync(Buffer.alloc(900 << 20, ' '), { level: 1 })]), /MiB of memory/],
  ['200,000 paragraphs.docx', () => docx(paragraph('Check the valve before you start.').repeat(200_000)), /stored/],
  ['bomb.docx', bomb, /unpacks to more than 256 MiB/],
  ['lying bomb.docx', lyingBomb, /no text|damaged/],
  ['2.8 million cells.xlsx', () => sheet(140_000, 20), /stored/],
  ['6 million cells.xlsx', () => sheet(300_000, 20), /paragraphs and cells/],
  [
    'one text in many cells.xlsx',
    () => xlsx({ Data: '<row><c t="s"><v>0</v></c></row>'.repeat(9999) }, ['x'.repeat(1 << 20)]),
    /characters/,
  ],
  ['25 MB.txt', () => 'Check the valve before you start.\n'.repeat(730_000), /stored/],
  ['100 MB.txt', () => 'Check the valve before you start.\n'.repeat(3_000_000), /characters/],
  ['3 MB.md', () => '## Valve\n\nCheck the *valve* before you [start](start).\n\n'.repeat(55_000), /stored/],
];

await prepareCheckout();
const library = new URL('../../dist/scripts/index.js', import.meta.url).href;
const root = mkdtempSync(join(tmpdir(), 'dowser-limits-'));
process.on('exit', () => rmSync(root, { recursive: true, force: true }));
writeFileSync(join(root, 'crawl.mjs'), CRAWL);
for (const [name, make, expected] of CASES.filter(([name]) => name.includes(process.argv[2] ?? ''))) {
  const [folder, data] = [join(root, 'files'), join(root, 'data')];
  mkdirSync(folder);
  writeFileSync(join(folder, name), make());
  writeFileSync(join(folder, 'z.pdf'), pdf(['A file that must not suffer']));
  const output = execFileSync(process.execPath, [join(root, 'crawl.mjs'), library, folder, data], { timeout: 600_000 });
  const { pages: stored, outcome, mib, seconds } = JSON.parse(output);
  const holds = stored > 0 && expected.test(outcome) && mib <= MOST_MIB && seconds <= MOST_PROCESSOR_SECONDS;
  console.log(`${holds ? 'ok  ' : 'FAIL'} ${name}: ${outcome} (${Math.round(mib)} MiB, ${seconds.toFixed(1)} s)`);
  if (!holds) process.exitCode = 1;
  for (const path of [folder, data]) rmSync(path, { recursive: true });
}
