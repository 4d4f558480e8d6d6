import { DowserError, evalSettings, reportSettings } from '../../../common/index.js';
import { evaluate, type Evaluation, type QueryScore, readJudgedQueries } from '../../../ranker/index.js';
import type { CommandContext } from '../CommandContext.js';
import { formatCount } from '../format.js';
import { withSearchService } from '../searching.js';

const formatFigure = (value: number): string => value.toFixed(3);
const formatShare = (share: number): string => `${Math.round(share * 100)}%`;

export async function run(context: CommandContext): Promise<void> {
  const { operands, settings, terminal } = context;
  const {
    json,
    site,
    language,
    minMrr,
    minNdcg,
    worst: worstCount,
  } = settings.read({ ...evalSettings, ...reportSettings });
  const judged = readJudgedQueries(operands[0]);
  const evaluation = await withSearchService(context, (service) => evaluate(service, judged, { site, language }));
  const { scores, ...figures } = evaluation;
  const imperfect = scores.filter((score) => score.ndcg < 1 - 1e-9);
  const worst = imperfect.sort((a, b) => a.reciprocalRank - b.reciprocalRank || a.ndcg - b.ndcg).slice(0, worstCount);
  terminal.report(json, { queries: scores.length, ...figures, worst }, describeEvaluation(evaluation, worst));
  if (figures.topTen === 0)
    terminal.log('No query found a right page. Do the pages name URLs of this index, or ends of them?');
  checkThreshold('MRR@10', figures.mrr, minMrr);
  checkThreshold('nDCG@10', figures.ndcg, minNdcg);
}

function describeEvaluation({ scores, mrr, ndcg, first, topTen }: Evaluation, worst: QueryScore[]): string[] {
  const describeQuery = ({ query, rank, expected, first: firstUrl }: QueryScore): string[] => [
    `  ${query}`,
    `    ${rank === null ? 'not in the top ten' : `at place ${rank}`}: ${expected.join(', ')}`,
    ...(rank === 1 ? [] : [`    ${firstUrl === null ? 'no results' : `first instead: ${firstUrl}`}`]),
  ];
  return [
    `${formatCount(scores.length, 'query', 'queries')}: MRR@10 ${formatFigure(mrr)}, nDCG@10 ${formatFigure(ndcg)}`,
    `A right page is first for ${formatShare(first)}, and in the top ten for ${formatShare(topTen)}.`,
    ...(worst.length > 0 ? ['', 'Worst queries:', ...worst.flatMap(describeQuery)] : []),
  ];
}

function checkThreshold(name: string, value: number, least?: number): void {
  if (least === undefined || value >= least) return;
  throw new DowserError(
    `${name} is ${value.toFixed(4)}, below the threshold of ${least}. Look into the worst queries.`,
  );
}
