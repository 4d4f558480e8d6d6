import type { Explanation, SearchResponse, SearchResult } from '../../ranker/index.js';
import { formatCount, formatNumber } from './format.js';

const INDENT = '    ';

const formatScore = (score: number): string => score.toFixed(3);

export function describeResponse(response: SearchResponse): string[] {
  const { query, total, totalExact, tookMs, page, size, results, correction, suggestion, partial, cutShort } = response;
  const count = `${totalExact ? '' : 'At least '}${formatCount(total, response.grouped ? 'host' : 'result')}`;
  const lines = [
    correction !== undefined && `Nothing was found as typed. Showing results for: ${correction}`,
    total === 0 ? `No results for: ${query}` : `${count} in ${formatNumber(tookMs)} ms`,
    suggestion !== undefined && `Did you mean: ${suggestion}`,
    ...response.notices.map(({ kind, message, alternative }) =>
      alternative === undefined
        ? message
        : `${message} ${kind === 'pastedMessage' ? 'To require every word' : 'To exclude'}, search for: ${alternative}`,
    ),
    partial && results.some(({ missingWords }) => missingWords.length > 0) && 'Some results lack some of the words.',
    cutShort && 'The search ran out of its budget, so better results may exist. Raise --query-budget.',
    total > 0 && results.length === 0 && `Page ${page} is past the last result.`,
    ...results.flatMap((result, at) => ['', ...describeResult(result, (page - 1) * size + at + 1)]),
    ...(response.hasMore ? ['', `For more, add --page ${page + 1}.`] : []),
  ];
  return lines.filter((line) => line !== false);
}

function describeResult(result: SearchResult, place: number): string[] {
  const { title, url, section, missingWords, folded, version, moreFromHost, host, pinned, explanation, score } = result;
  const details = [
    section?.url ?? url,
    describeDates(result),
    markedSnippet(result),
    missingWords.length > 0 && `Lacks: ${missingWords.join(', ')}`,
    describeOwnerValues(result),
    version && describeVersion(version),
    folded > 0 && `+${formatCount(folded, 'similar page')}: add --copies-of ${url}`,
    moreFromHost > 0 && `+${formatNumber(moreFromHost)} more from ${result.siteName ?? host}`,
    ...(explanation ? describeExplanation(score, explanation) : []),
  ];
  const heading = `${String(place).padStart(2)}. ${title || url}${pinned ? ' (pinned)' : ''}`;
  return [heading, ...details.flatMap((line) => (line ? [INDENT + line] : []))];
}

function describeDates({ date, modified = date }: SearchResult): string | undefined {
  return modified === date ? date : `${date}, changed ${modified}`;
}

function describeOwnerValues({ siteName, labels = [], fieldValues = {} }: SearchResult): string {
  const values = Object.entries(fieldValues).map(([name, own]) => `${name}: ${own.join(', ')}`);
  return [...(siteName ? [siteName] : []), ...labels.map((label) => `[${label}]`), ...values].join('  ');
}

function describeVersion({ name, isCurrent, others }: NonNullable<SearchResult['version']>): string {
  const current = others.find((other) => other.isCurrent);
  const own = `Version ${name}${isCurrent ? '' : `, not the current one${current ? `, which is at ${current.url}` : ''}`}`;
  return others.length === 0 ? own : `${own}. Also in: ${others.map((other) => other.name).join(', ')}`;
}

/** Asterisks survive a pipe, and need no control characters. */
function markedSnippet({ snippet, highlights }: SearchResult): string {
  return highlights.reduceRight(
    (text, [start, end]) => `${text.slice(0, start)}*${text.slice(start, end)}*${text.slice(end)}`,
    snippet,
  );
}

function describeExplanation(
  score: number,
  { words, proximity, wholeName, pageRank, signals = [] }: Explanation,
): string[] {
  const wordLines = words
    .filter((word) => word.score > 0)
    .map(({ word, score: wordScore, fields, exactForm }) => {
      const parts = Object.entries(fields).map(([field, part]) => `${field} ${formatScore(part)}`);
      return `  ${formatScore(wordScore)} ${word}: ${parts.join(', ')} (${formatScore(exactForm)} for the exact form)`;
    });
  return [
    `Score ${formatScore(score)}:`,
    ...wordLines,
    ...(proximity > 0 ? [`  ${formatScore(proximity)} proximity`] : []),
    ...(wholeName > 0 ? [`  ${formatScore(wholeName)} the whole query as a name`] : []),
    `  ${formatScore(pageRank.score)} PageRank of ${pageRank.value.toFixed(2)}`,
    ...signals.map((signal) => `  ${formatScore(signal.score)} ${signal.name}`),
  ];
}
