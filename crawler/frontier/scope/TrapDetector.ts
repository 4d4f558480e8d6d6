import { hash } from 'node:crypto';
import { originOf, targetOf } from '../../../common/index.js';
import type { CrawlDatabase } from '../../state/CrawlDatabase.js';
import type { Lineage } from '../../state/UrlState.js';

const MAX_SEGMENT_REPEATS = 3;
const MAX_SELF_COPIES = 2;
/** A calendar with links in several directions fans out, so its pages are counted as well as its chains. */
const FAMILY_TO_CHAIN_LIMIT = 16;
const OPAQUE_PARAMETER = /[?&;]([^=&;]+)=(?=[\w.%-]*\d)[\w.%-]{12,}(?=[&;]|$)/g;

export interface SightedPage {
  url: string;
  hash: string;
  /** The hash of its text without numbers and addresses. */
  shape: string;
  /** Another URL with the same content. */
  originalUrl?: string;
}

/** Names the trap that a link leads further into, if any. */
export type LinkJudge = (link: string) => string | undefined;

/** Recognises endless URL spaces by pages that bring nothing new. It only ever withholds links, never a page. */
export class TrapDetector {
  constructor(
    private readonly database: CrawlDatabase,
    private readonly chainLimit: number,
  ) {}

  /** Call it once for each URL, since it counts the page. */
  trace(page: SightedPage, parent?: { url: string; lineage?: Lineage }): Lineage {
    const copiesParent = parent?.lineage?.hash === page.hash && pathDepth(page.url) > pathDepth(parent.url);
    const family = this.countInFamily(page);
    const barrenRun = family > 1 ? (parent?.lineage?.barrenRun ?? 0) + 1 : 0;
    return {
      hash: page.hash,
      selfCopies: copiesParent ? (parent.lineage?.selfCopies ?? 0) + 1 : undefined,
      barrenRun: barrenRun || undefined,
      family: barrenRun > 1 ? family : undefined,
      copies: parent?.lineage?.hash === page.hash ? this.count(`trap:${page.hash}`) : undefined,
    };
  }

  judgeLinksOf(page: SightedPage, { selfCopies = 0, barrenRun = 0, family = 0, copies = 0 }: Lineage): LinkJudge {
    if (this.chainLimit === 0) return () => undefined;
    const isExhausted = barrenRun >= this.chainLimit || family >= this.chainLimit * FAMILY_TO_CHAIN_LIMIT;
    const sessionNames = page.originalUrl === undefined ? [] : varyingTokens(page.url, page.originalUrl);
    return (link) => {
      if (copies >= this.chainLimit) return 'ever more addresses give the same page';
      if (repeatsSegments(link)) return 'its path repeats itself';
      if (selfCopies >= MAX_SELF_COPIES && pathDepth(link) > pathDepth(page.url))
        return 'ever longer paths give the same page';
      if (sessionNames.some((name) => link.includes(`${name}=`)))
        return `the parameter ${sessionNames[0]} changes, but the page does not`;
      if (isExhausted && this.database.get(patternKey(link)))
        return 'a long series of pages differs only in numbers, as in a calendar';
      return undefined;
    };
  }

  /** A family is the pages with one URL pattern and one shape. */
  private countInFamily({ url, shape }: SightedPage): number {
    if (!mayBeInSeries(url)) return 1;
    const pattern = patternKey(url);
    const count = this.count(pattern + shape);
    if (count === 2) this.database.put(pattern, true);
    return count;
  }

  private count(key: string): number {
    const count = (this.database.get<number>(key) ?? 0) + 1;
    this.database.put(key, count);
    return count;
  }
}

export const mayBeInSeries = (url: string): boolean => /[\d?]/.test(targetOf(url));

function patternKey(url: string): string {
  const [path, query = ''] = targetOf(url).split('?', 2);
  const names = new Set(query.split('&').map((parameter) => parameter.split('=', 1)[0]));
  const pattern = `${path}?${[...names].sort().join('&')}`.replace(/[a-z\d]+/gi, (word) =>
    /\d/.test(word) ? '0' : word,
  );
  return `trap:${hash('sha1', originOf(url) + pattern, 'base64url').slice(0, 16)}`;
}

const segmentsOf = (url: string): string[] => targetOf(url).split('?', 1)[0].split('/');

const pathDepth = (url: string): number => segmentsOf(url).length;

/** Numbers repeat in honest paths, such as dates and map tiles, so they may do so more often. */
function repeatsSegments(url: string): boolean {
  const counts = new Map<string, number>();
  return segmentsOf(url).some((segment) => {
    const count = (counts.get(segment) ?? 0) + 1;
    counts.set(segment, count);
    return count > MAX_SEGMENT_REPEATS * (/^\d*$/.test(segment) ? 3 : 1);
  });
}

/** The parameters that look like session ids and set a copy apart from its original at the same path. */
function varyingTokens(url: string, originalUrl: string): string[] {
  if (url.split(/[?;]/, 1)[0] !== originalUrl.split(/[?;]/, 1)[0]) return [];
  return [...url.matchAll(OPAQUE_PARAMETER)]
    .filter(([token]) => !originalUrl.includes(token.slice(1)))
    .map(([, name]) => name);
}
