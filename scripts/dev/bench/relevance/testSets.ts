import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { readUserFile } from '../../../../common/index.js';
import { type JudgedQuery, readJudgedQueries } from '../../../../ranker/index.js';

export interface QuerySet {
  name: string;
  queries: JudgedQuery[];
}

/** A site with judged queries. Pages are named by their paths from the root. */
export interface TestSet {
  name: string;
  measure: 'mrr' | 'ndcg';
  queries: JudgedQuery[];
  /** More queries for the same pages, as people ask them who do not know the site's own terms. */
  questions?: QuerySet[];
  seed: string;
  respond(path: string, origin: string): { type: string; body: string | Buffer } | undefined;
}

export const SITES = ['postgres', 'python'];
export const COLLECTIONS = ['cranfield', 'cacm', 'scifact', 'capretrieval-zh'];

const HTML = 'text/html; charset=utf-8';

/** The files in `questions/`, by the site that they ask. */
const QUESTIONS: Partial<Record<string, string[]>> = { postgres: ['postgres'], python: ['python', 'python-conala'] };

function readQueries(dataPath: string, folder: string, name: string): JudgedQuery[] {
  return readJudgedQueries(join(dataPath, folder, `${name}.jsonl`)).map(({ query, gains }) => ({
    query,
    gains: new Map([...gains].map(([page, gain]) => [`/${page}`, gain])),
  }));
}

/** Each set of queries that is asked of a site: its own judged ones, and then its questions. */
export function querySetsOf({ name, queries, questions = [] }: TestSet): QuerySet[] {
  return [{ name, queries }, ...questions];
}

/** A documentation site in `sites/<name>`, judged in `judged/<name>.jsonl`. */
export function documentationSite(name: string, dataPath: string, sitesPath: string): TestSet {
  return {
    name,
    measure: 'mrr',
    queries: readQueries(dataPath, 'judged', name),
    questions: QUESTIONS[name]?.map((file) => ({
      name: `${file} questions`,
      queries: readQueries(dataPath, 'questions', file),
    })),
    seed: '/index.html',
    respond: (path) => {
      const file = join(sitesPath, name, path);
      return path.endsWith('.html') && existsSync(file) ? { type: HTML, body: readFileSync(file) } : undefined;
    },
  };
}

/** A retrieval collection as a site. Pages hold only a title and a text, and are found through a sitemap, so no link helps. */
export function collection(name: string, dataPath: string): TestSet {
  const linesOf = (file: string): string[] =>
    readUserFile(join(dataPath, 'collections', name, file), 'collection file')
      .split('\n')
      .filter(Boolean);
  const documents = linesOf('docs.jsonl').map(
    (line) => JSON.parse(line) as { id: string; title: string; text: string },
  );
  // Letters that are no word, since a number in a URL could match a number in a query.
  const pathOf = (at: number): string => `/zq${at.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[Number(digit)])}`;
  const paths = new Map(documents.map(({ id }, at) => [id, pathOf(at)]));
  const byPath = new Map(documents.map((document, at) => [pathOf(at), document]));
  const judgments = linesOf('qrels.tsv').map((line) => line.split('\t'));
  const queries = linesOf('queries.jsonl').map((line) => {
    const { id, text } = JSON.parse(line) as { id: string; text: string };
    const own = judgments.filter(([query]) => query === id);
    return {
      // The queries are prose, whose quotation marks the peers' analyzers ignore.
      query: text.replace(/["“”]/g, ' '),
      gains: new Map(own.map(([, page, gain]) => [paths.get(page) ?? `/absent-${page}`, Number(gain)])),
    };
  });
  const escape = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');
  return {
    name,
    measure: 'ndcg',
    queries,
    seed: '/sitemap.xml',
    respond: (path, origin) => {
      if (path === '/sitemap.xml') {
        const urls = [...byPath.keys()].map((each) => `<url><loc>${origin}${each}</loc></url>`).join('');
        return {
          type: 'application/xml',
          body: `<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">${urls}</urlset>`,
        };
      }
      const page = byPath.get(path);
      return page && { type: HTML, body: `<!doctype html><title>${escape(page.title)}</title><p>${escape(page.text)}` };
    },
  };
}
