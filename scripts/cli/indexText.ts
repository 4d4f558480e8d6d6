import type { IndexProgress, IndexReport } from '../../indexer/index.js';
import { formatCount, formatNumber } from './format.js';

const BAR_WIDTH = 24;

const STEPS: Record<IndexProgress['step'], string> = {
  reading: 'Reading what is new',
  indexing: 'Indexing',
  merging: 'Merging segments',
  linking: 'Weighing links',
};

export const progressBar = (done: number, total: number): string =>
  `[${'#'.repeat(Math.floor((done / total) * BAR_WIDTH)).padEnd(BAR_WIDTH, '-')}]`;

export function describeIndexProgress({ step, done, total }: IndexProgress): string {
  if (total === 0) return `${STEPS[step]}...`;
  return `${progressBar(done, total)} ${formatNumber(done)} of ${formatCount(total, 'page')}: ${STEPS[step].toLowerCase()}`;
}

export function describeIndexReport({ pages, indexed, removed, rebuilt }: IndexReport): string {
  const changes = [
    indexed > 0 && `${formatNumber(indexed)} indexed`,
    removed > 0 && `${formatNumber(removed)} removed`,
  ];
  const what = rebuilt ? 'built anew' : changes.filter(Boolean).join(', ') || 'nothing new';
  return `The index holds ${formatCount(pages, 'page')} (${what}).`;
}
