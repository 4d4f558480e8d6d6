import { appendFileSync } from 'node:fs';
import { type DataFolder, LogPageStore } from '../../../../common/index.js';
import { Exporter } from '../../../../crawler/index.js';
import { seededRandom } from '../harness/figures.js';
import { QUERY_KINDS, type TimedQuery } from './queries.js';

const SAMPLED_QUERIES = 200;

interface ExportedPage {
  url: string;
  title: string;
  headings: string[];
  text: string;
}

/** Writes what the search peers index: url, title, headings and text of each stored page. Gives queries drawn from that text. */
export async function writeTexts(data: DataFolder, path: string): Promise<TimedQuery[]> {
  const random = seededRandom(1);
  const drawn = new Set<string>();
  for await (const line of new Exporter(new LogPageStore(data)).jsonLines()) {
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
