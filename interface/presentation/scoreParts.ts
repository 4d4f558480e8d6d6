import type { Explanation } from '../../ranker/index.js';

const SOURCE_LABELS: Record<string, string> = {
  url: 'address',
  definitions: 'defined terms',
  emphasis: 'stressed words',
  body: 'text',
  sections: 'its best sections',
  linkText: 'links to it',
  boilerplate: 'menus and footers',
};

export interface ScorePart {
  kind: 'word' | 'page';
  label: string;
  detail: string;
  score: number;
  /** Where its bar starts and how long it is, in percent. Laid end to end, the bars make the score. */
  start: number;
  width: number;
}

export interface ScoreParts {
  total: number;
  parts: ScorePart[];
}

export function scoreParts({ words, proximity, wholeName, pageRank, signals = [] }: Explanation): ScoreParts {
  const rankDetail = `${pageRank.value.toFixed(2)} times that of the average page`;
  const scored = [
    ...words.map(({ word, score, fields }) => ({ kind: 'word' as const, label: word, detail: sources(fields), score })),
    { kind: 'page' as const, label: 'Closeness', detail: 'the words stand near each other', score: proximity },
    { kind: 'page' as const, label: 'Name', detail: 'a title, heading or link is just the query', score: wholeName },
    { kind: 'page' as const, label: 'PageRank', detail: rankDetail, score: pageRank.score },
    ...signals.map(({ name, score }) => ({ kind: 'page' as const, label: name, detail: '', score })),
  ].filter(({ score }) => score !== 0);
  const total = scored.reduce((sum, { score }) => sum + score, 0);
  const gained = scored.reduce((sum, { score }) => sum + Math.max(0, score), 0);
  let end = 0;
  const parts = scored.map((part) => {
    const start = end;
    end += (100 * part.score) / (gained || 1);
    // The bar of a signal that lowers the score runs back.
    return { ...part, start: Math.min(start, end), width: Math.abs(end - start) };
  });
  return { total, parts };
}

function sources(fields: Partial<Record<string, number>>): string {
  return Object.entries(fields)
    .map(([source, score = 0]) => ({ label: SOURCE_LABELS[source] ?? source, score }))
    .filter(({ score }) => score >= 0.005)
    .sort((a, b) => b.score - a.score)
    .map(({ label, score }) => `${label} ${score.toFixed(2)}`)
    .join(', ');
}
