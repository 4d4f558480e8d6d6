import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect } from 'chai';
import { DataFolder } from '#dist/common/index.js';
import { checkIndex, Indexer, readIndexFacts } from '#dist/indexer/index.js';
import { dowserJson, eventually, runDowser, startDowser } from '../support/cli.js';
import { temporaryFolder } from '../support/folders.js';
import { appendToLog } from '../support/pageLog.js';
import { answersTo, page, randomNumbers } from '../support/searching.js';

const PAGES = [
  page('guide/otter.html', '<title>Otters \u202e</title><h2 id=food>Food</h2><p>Otters eat fish.'),
  page('guide/', '<title>Stoats</title><p>Stoats eat voles, not otters.', { private: true }),
];

async function crawled(entries = PAGES) {
  const cwd = temporaryFolder();
  const data = new DataFolder(join(cwd, 'data'));
  await appendToLog(data, entries);
  return { cwd, data };
}

async function expectFailure(args, options, message) {
  const { code, stderr } = await runDowser(args, options);
  expect(code).to.equal(1);
  expect(stderr.trimEnd().split('\n')).to.have.length(1);
  expect(stderr).to.match(message);
}

describe('index', () => {
  it('says what to run when there is no crawl', () => expectFailure(['index'], {}, /Run: dowser crawl/));

  it('says how to name a site of your own after indexing the manual', async () => {
    const cwd = temporaryFolder();
    await appendToLog(new DataFolder(join(cwd, 'data')).manual(), PAGES);
    expect((await runDowser(['index'], { cwd })).stderr).to.include('dowser crawl https://example.org');
  });

  it('refuses a selector that it cannot follow', async () =>
    expectFailure(['index', '--drop', 'p:first-child'], await crawled(), /--drop must be CSS selectors/));

  it('follows a crawl, refuses a second indexer, and stops on a signal', async () => {
    const { cwd, data } = await crawled();
    const follower = startDowser(['index', '--follow', '--json'], { cwd });
    await eventually(() => readIndexFacts(data));
    await expectFailure(['index'], { cwd }, /Another indexer/);
    await appendToLog(data, [page('mink', 'mink')]);
    await eventually(() => follower.stderr.includes('holds 3 pages'));
    follower.kill('SIGTERM');
    expect(JSON.parse((await follower.finished).stdout)).to.include({ pages: 3 });
  });

  it('ends as an unbroken run does, after kills at seeded moments', async () => {
    const random = randomNumbers(9);
    const text = () => Array.from({ length: 400 }, () => Math.floor(random() ** 2 * 9000).toString(36)).join(' ');
    const entries = Array.from({ length: 900 }, (_, n) =>
      page(`p${n}`, `<p>${text()} <a href=/p${n >> 1}>a1 ${n}</a><p>footer`),
    );
    const [killed, unbroken] = [await crawled([]), await crawled(entries)];
    for (let from = 0; from < entries.length; from += 225) {
      await appendToLog(killed.data, entries.slice(from, from + 225));
      const command = startDowser(['index'], killed);
      await eventually(() => command.stderr);
      await sleep(random() * 500);
      command.kill('SIGKILL');
      await command.finished;
      expect(checkIndex(killed.data)).to.deep.equal([]);
    }
    expect(await dowserJson(['index'], killed)).to.include({ pages: 900 });
    await new Indexer(unbroken.data).update();
    const queries = ['a1', '0 1', '"0 0"', 'footer'];
    expect(await answersTo(killed.data, queries)).to.deep.equal(await answersTo(unbroken.data, queries));
  });
});

describe('search and eval', () => {
  let folder;
  before(async () => {
    folder = await crawled();
    await new Indexer(folder.data).update();
  });
  const fileWith = (text) => {
    const path = join(temporaryFolder(), 'file');
    writeFileSync(path, text);
    return path;
  };

  it('say what to run when there is no index', async () =>
    expectFailure(['search', 'otter'], await crawled(), /Run: dowser index/));

  it('print readable results, private pages among them, with no control characters', async () => {
    const { stdout } = await runDowser(['search', 'oters', 'eat', '--explain'], folder);
    expect(stdout).to.include('Showing results for: otters eat').and.include('2 results');
    expect(stdout).to.include('otter.html#food').and.include('*Otters* *eat* fish.').and.include('PageRank of');
    expect(stdout).not.to.include('\u202e');
  });

  it('say what they reread in a query, and how to exclude it', async () => {
    const { stdout } = await runDowser(['search', 'otters -5'], folder);
    expect(stdout).to.include('Searched for “-5” instead of excluding').and.include('search for: otters -"5"');
  });

  it('take synonyms and pins from the settings file', async () => {
    const settings = fileWith('{ synonyms: ["Otter , lutra"], pins: { lutra: "http://s.test/guide/" } }');
    const { results } = await dowserJson(['search', 'lutra', '--settings', settings], folder);
    expect(results.map(({ title, pinned }) => [title.slice(0, 6), pinned])).to.deep.equal([
      ['Stoats', true],
      ['Otters', false],
    ]);
    await expectFailure(
      ['search', 'x', '--settings', fileWith('{ synonyms: ["a", "b"] }')],
      folder,
      /synonyms > item 1 must be/,
    );
    await expectFailure(
      ['search', 'x', '--settings', fileWith('{ pins: { a: "guide" } }')],
      folder,
      /pins > a must be whole URLs/,
    );
  });

  const JUDGED = [
    '{"query": "fish", "pages": ["otter.html"]}',
    '{"query": "otters", "pages": ["guide/index.html"]}',
    '{"query": "voles", "pages": ["http://s.test/guide/#top"]}',
    '{"query": "fish", "pages": ["tter.html"]}',
  ];

  it('score judged queries, list the worst, and fail below a threshold', async () => {
    const path = fileWith(JUDGED.join('\n'));
    const report = await dowserJson(['eval', path, '--min-mrr', '0.6'], folder);
    expect(report).to.include({ queries: 4, mrr: 0.625, first: 0.5, topTen: 0.75 });
    expect(report.ndcg).to.be.closeTo((2 + 1 / Math.log2(3)) / 4, 1e-9);
    expect(report.worst.map(({ rank }) => rank)).to.deep.equal([null, 2]);
    await expectFailure(['eval', path, '--min-mrr', '0.7'], folder, /MRR@10 is 0.6250, below/);
  });

  it('read a judged file as people save it, or name the line that is wrong', async () => {
    const saved = `\ufeff\r\n  ${JUDGED.join(' \r\n\r\n').replace('"query"', '"note": 1, "Query"').replace('["otter.html"]', '" otter.html "')}`;
    expect(await dowserJson(['eval', fileWith(saved)], folder)).to.include({ queries: 4, mrr: 0.625 });
    await expectFailure(['eval', fileWith(`${JUDGED[0]}\n{"query": "a"}`)], folder, /line 2: "pages" is missing/);
    await expectFailure(['eval', fileWith('fish,otter.html')], folder, /line 1: this is not/);
    await expectFailure(['eval', fileWith('\n')], folder, /holds no queries/);
  });
});
