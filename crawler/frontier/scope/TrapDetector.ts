import { targetOf } from '../../../common/index.js';
import type { CrawlDatabase } from '../../state/CrawlDatabase.js';
import type { Lineage } from '../../state/UrlState.js';

const MAX_SEGMENT_REPEATS = 3;
const MAX_SELF_COPIES = 2;
const OPAQUE_PARAMETER = /[?&;]([^=&;]+)=(?=[\w.%-]*\d)[\w.%-]{12,}(?=[&;]|$)/g;

export interface SightedPage {
  url: string;
  hash: string;
  /** Another URL with the same content. */
  originalUrl?: string;
}

/** Names the trap that a link leads further into, if any. */
export type LinkJudge = (link: string) => string | undefined;

/** Recognises URLs that grow or change while the page stays the very same. It only ever withholds links, never a page. */
export class TrapDetector {
  constructor(
    private readonly database: CrawlDatabase,
    private readonly chainLimit: number,
  ) {}

  /** Call it once for each URL, since it counts the page. */
  trace(page: SightedPage, parent?: { url: string; lineage?: Lineage }): Lineage {
    const copiesParent = parent?.lineage?.hash === page.hash && pathDepth(page.url) > pathDepth(parent.url);
    return {
      hash: page.hash,
      selfCopies: copiesParent ? (parent.lineage?.selfCopies ?? 0) + 1 : undefined,
      copies: parent?.lineage?.hash === page.hash ? this.count(`trap:${page.hash}`) : undefined,
    };
  }

  judgeLinksOf(page: SightedPage, { selfCopies = 0, copies = 0 }: Lineage): LinkJudge {
    if (this.chainLimit === 0) return () => undefined;
    const sessionNames = page.originalUrl === undefined ? [] : varyingTokens(page.url, page.originalUrl);
    return (link) => {
      if (copies >= this.chainLimit) return 'ever more addresses give the same page';
      if (repeatsSegments(link)) return 'its path repeats itself';
      if (selfCopies >= MAX_SELF_COPIES && pathDepth(link) > pathDepth(page.url))
        return 'ever longer paths give the same page';
      if (sessionNames.some((name) => link.includes(`${name}=`)))
        return `the parameter ${sessionNames[0]} changes, but the page does not`;
      return undefined;
    };
  }

  private count(key: string): number {
    const count = (this.database.get<number>(key) ?? 0) + 1;
    this.database.put(key, count);
    return count;
  }
}

const segmentsOf = (url: string): string[] => targetOf(url).split('?', 1)[0].split('/');

const pathDepth = (url: string): number => segmentsOf(url).length;

/** Numbers repeat in honest paths, such as dates and map tiles, so they may do so more often. */
function repeatsSegments(url: string): boolean {
  const segments = segmentsOf(url);
  if (segments.length <= MAX_SEGMENT_REPEATS) return false;
  const counts = new Map<string, number>();
  return segments.some((segment) => {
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
