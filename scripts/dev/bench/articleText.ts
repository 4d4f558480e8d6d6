/** Scores the text that is kept as content against the articles of Scrapinghub's article-extraction-benchmark, by its metric. */
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { Command } from 'commander';
import { extractPage, readUserFile } from '../../../common/index.js';
import { mean } from '../../../ranker/index.js';

const SHINGLE_WORDS = 4;
const LEAST_F1 = 0.85;
const LEAST_RECALL = 0.97;

function shingles(text: string): string[] {
  const words = text.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const count = Math.max(words.length - SHINGLE_WORDS + 1, Math.min(words.length, 1));
  return Array.from({ length: count }, (_, at) => words.slice(at, at + SHINGLE_WORDS).join(' '));
}

function sharedCount(first: string[], second: string[]): number {
  const unmatched = new Map<string, number>();
  for (const shingle of first) unmatched.set(shingle, (unmatched.get(shingle) ?? 0) + 1);
  return second.filter((shingle) => {
    const left = unmatched.get(shingle) ?? 0;
    unmatched.set(shingle, left - 1);
    return left > 0;
  }).length;
}

function keptText(html: Uint8Array, url: string): string {
  const { blocks } = extractPage(html, { url, encoding: 'UTF-8' });
  return blocks.text
    .split('\n')
    .filter((_, line) => !blocks.isBoilerplate(line))
    .join('\n');
}

const program = new Command('bench:articles')
  .argument('<DIR>', 'the folder that holds ground-truth.json and html/')
  .parse();
const [folder] = program.args;
const truthText = readUserFile(join(folder, 'ground-truth.json'), 'ground truth');
const truth = Object.entries(JSON.parse(truthText) as Record<string, { articleBody: string; url: string }>);
const pages = truth.map(([id, { articleBody, url }]) => {
  const kept = shingles(keptText(gunzipSync(readFileSync(join(folder, 'html', `${id}.html.gz`))), url));
  const wanted = shingles(articleBody);
  return { kept: kept.length, wanted: wanted.length, shared: sharedCount(kept, wanted) };
});

for (const [name, half] of [['all'], ['odd', 0], ['even', 1]] as const) {
  const chosen = pages.filter((_, at) => half === undefined || at % 2 === half);
  const precision = mean(chosen.filter(({ kept }) => kept > 0).map(({ shared, kept }) => shared / kept));
  const recall = mean(chosen.filter(({ wanted }) => wanted > 0).map(({ shared, wanted }) => shared / wanted));
  const f1 = (2 * precision * recall) / (precision + recall);
  console.log(
    `${name}: ${chosen.length} pages, F1 ${f1.toFixed(3)}, precision ${precision.toFixed(3)}, recall ${recall.toFixed(3)}`,
  );
  if (half === undefined && !(f1 >= LEAST_F1 && recall >= LEAST_RECALL)) process.exitCode = 1;
}
if (process.exitCode) console.error(`F1 must reach ${LEAST_F1}, and recall ${LEAST_RECALL}.`);
