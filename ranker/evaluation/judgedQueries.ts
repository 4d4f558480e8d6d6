import * as v from 'valibot';
import { InputError, readUserFile, section, someText, textList } from '../../common/index.js';
import { MAX_QUERY_LENGTH } from '../pipeline/api.js';

export interface JudgedQuery {
  query: string;
  /** From each right page, as a URL or the end of one, to its gain. */
  gains: ReadonlyMap<string, number>;
}

const EXAMPLE = '{"query": "install", "pages": ["guide/install.html"]}';

const judgedLine = section({
  query: v.pipe(someText, v.maxLength(MAX_QUERY_LENGTH, `must have at most ${MAX_QUERY_LENGTH} characters`)),
  pages: v.pipe(textList, v.minLength(1, 'must name a page')),
});

/** Reads JSON Lines, each with a query and its right pages. Other keys, such as notes, are ignored. */
export function readJudgedQueries(path: string): JudgedQuery[] {
  const queries = readUserFile(path, 'file of judged queries')
    .split(/\r\n|[\r\n]/)
    .flatMap((line, at) => (line.trim() === '' ? [] : [readLine(line.trim(), `${path}, line ${at + 1}`)]));
  if (queries.length === 0) throw new InputError(`${path} holds no queries. Write one a line, such as ${EXAMPLE}.`);
  return queries;
}

function readLine(line: string, place: string): JudgedQuery {
  const refuse = (problem: string): Error =>
    new InputError(`${place}: ${problem}. Write one query a line, such as ${EXAMPLE}.`);
  let value: unknown;
  try {
    value = JSON.parse(line);
  } catch {
    throw refuse('this is not one whole JSON value');
  }
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw refuse('this is not an object');
  const known = Object.entries(value).filter(([key]) => /^\s*(?:query|pages)\s*$/i.test(key));
  const result = v.safeParse(judgedLine, Object.fromEntries(known));
  if (!result.success) throw refuse(`"${String(result.issues[0].path?.[0].key)}" ${result.issues[0].message}`);
  return { query: result.output.query, gains: new Map(result.output.pages.map((page) => [page, 1])) };
}
