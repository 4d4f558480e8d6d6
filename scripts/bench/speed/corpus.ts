import { appendFileSync } from 'node:fs';
import { type DataFolder, InputError, readUserFile } from '../../../common/index.js';
import { Exporter } from '../../../crawler/index.js';
import { seededRandom } from '../harness/figures.js';

export const QUERY_KINDS = ['any', 'all', 'phrase'] as const;
const SAMPLED_QUERIES = 200;

export interface TimedQuery {
  kind: (typeof QUERY_KINDS)[number];
  words: string;
}

interface ExportedPage {
  url: string;
  title: string;
  headings: string[];
  text: string;
}

/** Writes what the search peers index: url, title, headings and text of each stored page. Gives queries drawn from that text. */
export function writeTexts(data: DataFolder, path: string): TimedQuery[] {
  const random = seededRandom(1);
  const drawn = new Set<string>();
  for (const line of new Exporter(data).jsonLines()) {
    const { url, title, headings, text } = JSON.parse(Buffer.from(line).toString()) as ExportedPage;
    const isHeading = new Set(headings);
    const body = text
      .split('\n')
      .filter((block) => !isHeading.has(block))
      .join(' ');
    appendFileSync(path, `${[url, title, headings.join(' '), body].join('\t')}\n`);
    const run = / ([a-z]{3,} [a-z]{3,})( [a-z]{3,})? /.exec(body.slice(random() * body.length));
    if (run) drawn.add(random() < 0.5 ? run[1] : run[0].trim());
  }
  const sorted = [...drawn].sort();
  const step = Math.ceil(sorted.length / SAMPLED_QUERIES);
  return QUERY_KINDS.flatMap((kind) =>
    sorted.filter((_, index) => index % step === 0).map((words) => ({ kind, words })),
  );
}

/** Lines of a kind, a tab and the words. */
export function readQueries(path: string): TimedQuery[] {
  const lines = readUserFile(path, 'queries file')
    .split('\n')
    .filter((line) => line.trim() !== '');
  return lines.map((line) => {
    const [name, words] = line.trim().split('\t');
    const kind = QUERY_KINDS.find((known) => known === name);
    if (!kind || !words) throw new InputError(`${path}: "${line}" is not any, all or phrase, a tab and the words.`);
    return { kind, words };
  });
}

/** As a person would type it. */
export function typed({ kind, words }: TimedQuery): string {
  return kind === 'phrase' ? `"${words}"` : kind === 'any' ? words.split(' ').join(' OR ') : words;
}
