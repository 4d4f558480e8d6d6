import { InputError, readUserFile } from '../../../../common/index.js';

export const QUERY_KINDS = ['any', 'all', 'phrase'] as const;

export interface TimedQuery {
  kind: (typeof QUERY_KINDS)[number];
  words: string;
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
