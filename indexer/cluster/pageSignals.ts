import { hostOf, type PageRecord, rowId, type SqlSession } from '../../common/index.js';
import type { CreditedText } from '../signals/links/linkText.js';
import type { SignalValues } from '../signals/siteSignals.js';
import type { PageSignals } from '../opensearch/DocumentBuilder.js';
import { DEFAULT_RANK } from '../embedded/reading/LinkData.js';
import type { PageStamps } from './indexConfig.js';

interface RankRow {
  id: Buffer;
  standing: number;
  link_texts: string;
  stamp: number;
  fold: number;
}

interface TemplateRow {
  id: Buffer;
  line_hashes: string;
  stamp: number;
}

/** What the ranking job has published for each of these pages. One that it has not seen gets the default rank. */
export async function readPageSignals(
  sql: SqlSession,
  pages: readonly PageRecord[],
): Promise<(PageSignals & { stamps: PageStamps })[]> {
  if (pages.length === 0) return [];
  const [ids, hostIds] = [pages.map(({ key }) => rowId(key)), pages.map(({ header }) => rowId(hostOf(header.url)))];
  const ranks = await sql.query<RankRow>('SELECT * FROM ranks WHERE id IN (?)', ids);
  const templates = (await sql.query<TemplateRow>('SELECT * FROM templates WHERE id IN (?)', hostIds)).map((row) => ({
    ...row,
    lines: new Set(JSON.parse(row.line_hashes) as number[]),
  }));
  const signals = await sql.query<{ id: Buffer; signal_values: string }>('SELECT * FROM signals WHERE id IN (?)', ids);
  return pages.map((_, at) => {
    const values = signals.find(({ id }) => id.equals(ids[at]))?.signal_values ?? null;
    const rank = ranks.find(({ id }) => id.equals(ids[at]));
    const template = templates.find(({ id }) => id.equals(hostIds[at]));
    return {
      template: template?.lines ?? new Set(),
      linkTexts: JSON.parse(rank?.link_texts ?? '[]') as CreditedText[],
      adjustedRank: rank?.standing ?? DEFAULT_RANK,
      duplicateGroup: rank?.fold ?? 0,
      values: values === null ? undefined : (JSON.parse(values) as SignalValues),
      stamps: {
        rank_stamp: rank?.stamp ?? null,
        fold: rank?.fold ?? null,
        template_stamp: template?.stamp ?? null,
        signal_values: values,
      },
    };
  });
}
