/** Scores Dowser on judged sets through the real crawl, index and search. docs/ranking.md describes the data. */
import { mkdirSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { Command } from 'commander';
import type { DataFolder } from '../../../../common/index.js';
import {
  evaluate,
  type Evaluation,
  type JudgedQuery,
  type SearchRequest,
  SearchService,
  summarise,
  type Weights,
} from '../../../../ranker/index.js';
import { formatTable } from '../../../cli/format.js';
import { buildSet } from './buildSet.js';
import { signalSteps } from './signals.js';
import { collection, COLLECTIONS, documentationSite, querySetsOf, SITES, type TestSet } from './testSets.js';
import { withTypo } from './typos.js';
import { percentile } from '../harness/figures.js';

/** The run fails below these. They lie under the figures in docs/ranking.md, to catch a step back. */
const FLOORS: Record<string, number> = {
  postgres: 0.83,
  python: 0.81,
  'postgres questions': 0.48,
  'python questions': 0.58,
  'python-conala questions': 0.44,
  cranfield: 0.37,
  cacm: 0.478,
  scifact: 0.685,
  'capretrieval-zh': 0.78,
};
const TYPO_FLOOR = 0.85;

/** The sets that `--semantic` embeds. */
const SEMANTIC_SETS = [...SITES, 'scifact'];

type Mode = SearchRequest['mode'];

interface BuiltSet extends TestSet {
  data: DataFolder;
}

const byQuerySet = (set: BuiltSet): BuiltSet[] => querySetsOf(set).map((each) => ({ ...set, ...each }));

async function score(
  { data, queries }: BuiltSet,
  weights?: Weights,
  asked = queries,
  mode: Mode = 'words',
): Promise<Evaluation> {
  const service = SearchService.over(data, {}, { weights });
  return evaluate(service, asked, { mode }).finally(() => service.close());
}

/** Prints each set's figure for all queries and for each half, and gives what falls short. */
async function reportScores(sets: BuiltSet[]): Promise<string[]> {
  const rows = [['set', 'measure', 'all', 'odd (tuned on)', 'even (held out)']];
  const failures: string[] = [];
  for (const set of sets.flatMap(byQuerySet)) {
    const all = await score(set);
    const halves = [0, 1].map((half) => summarise(all.scores.filter((_, at) => at % 2 === half)));
    rows.push([
      set.name,
      set.measure === 'mrr' ? 'MRR@10' : 'nDCG@10',
      ...[all, ...halves].map((each) => each[set.measure].toFixed(3)),
    ]);
    if (all[set.measure] < FLOORS[set.name]) failures.push(`${set.name} is below ${FLOORS[set.name]}`);
  }
  print(rows);
  return failures;
}

async function reportTypos(sets: BuiltSet[]): Promise<string[]> {
  const rows = [['set', 'queries', 'top ten as typed', 'with a typo', 'ratio']];
  const failures: string[] = [];
  for (const set of sets) {
    const usable = set.queries.filter(withTypo);
    const { topTen: clean } = await score(set, undefined, usable);
    const { topTen: mistyped } = await score(set, undefined, usable.map(withTypo) as JudgedQuery[]);
    rows.push([
      set.name,
      String(usable.length),
      ...[clean, mistyped, mistyped / clean].map((share) => share.toFixed(3)),
    ]);
    if (mistyped / clean < TYPO_FLOOR) failures.push(`${set.name} with typos is below ${TYPO_FLOOR}`);
  }
  if (sets.length > 0) print(rows);
  return failures;
}

async function reportMeaning(sets: BuiltSet[]): Promise<void> {
  const rows = [['set', 'words', 'hybrid', 'odd (tuned on)', 'even (held out)', 'ms by words: median, 99th', 'hybrid']];
  for (const set of sets.flatMap(byQuerySet)) {
    const [words, hybrid] = [await score(set), await score(set, undefined, set.queries, 'hybrid')];
    const halves = [0, 1].map((half) => summarise(hybrid.scores.filter((_, at) => at % 2 === half)));
    const figures = [words, hybrid, ...halves].map((each) => each[set.measure].toFixed(3));
    rows.push([set.name, ...figures, await timeRequests(set, 'words'), await timeRequests(set, 'hybrid')]);
  }
  print(rows);
}

/** Whole requests with snippets, after one that loads the index and the model. */
async function timeRequests({ data, queries }: BuiltSet, mode: Mode): Promise<string> {
  const service = SearchService.over(data);
  const times: number[] = [];
  for (const { query } of [{ query: 'first request' }, ...queries])
    times.push((await service.search({ query, mode })).tookMs);
  service.close();
  return [0.5, 0.99].map((share) => percentile(times.slice(1), share).toFixed(1)).join(', ');
}

async function reportSignals(sets: BuiltSet[]): Promise<void> {
  const rows = [['signal', ...sets.map(({ name }) => name)]];
  for (const { name, weights } of signalSteps()) {
    const row = [name];
    for (const set of sets) row.push((await score(set, weights))[set.measure].toFixed(3));
    rows.push(row);
  }
  print(rows);
}

function print(rows: string[][]): void {
  console.log(`${formatTable(rows).join('\n')}\n`);
}

const program = new Command('bench:relevance')
  .argument('<DATA>', 'the folder that holds collections/, judged/ and questions/')
  .option('--sites <DIR>', `the folder that holds the HTML of the judged sites: ${SITES.join(', ')}`)
  .option('--work <DIR>', 'keep the crawls here, and use them again')
  .option('--signals', 'also show what each signal adds')
  .option('--semantic', 'also score search by meaning, which embeds three sets')
  .parse();
const [dataPath] = program.args;
const { sites, work, signals, semantic } = program.opts<{
  sites?: string;
  work?: string;
  signals?: boolean;
  semantic?: boolean;
}>();
const workPath = work === undefined ? mkdtempSync(join(tmpdir(), 'dowser-relevance-')) : resolve(work);
try {
  mkdirSync(workPath, { recursive: true });
  const sets: BuiltSet[] = [];
  const judgedSites = sites === undefined ? [] : SITES.map((name) => documentationSite(name, dataPath, sites));
  for (const set of [...judgedSites, ...COLLECTIONS.map((name) => collection(name, dataPath))]) {
    sets.push({ ...set, data: await buildSet(set, workPath, semantic && SEMANTIC_SETS.includes(set.name)) });
  }
  const failures = [...(await reportScores(sets)), ...(await reportTypos(sets.slice(0, judgedSites.length)))];
  if (semantic) await reportMeaning(sets.filter(({ name }) => SEMANTIC_SETS.includes(name)));
  if (signals) await reportSignals(sets.flatMap(byQuerySet));
  if (failures.length > 0) console.error(`Relevance has fallen: ${failures.join('; ')}.`);
  process.exitCode = failures.length > 0 ? 1 : 0;
} finally {
  if (work === undefined) rmSync(workPath, { recursive: true, force: true });
}
