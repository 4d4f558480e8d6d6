import type { PageRecord } from '../../../common/index.js';
import type { Replacement } from '../../state/Proposal.js';
import type { Verdict } from '../../state/UrlState.js';
import type { PageResult, SitemapResult } from '../parse/parseResult.js';

/** What a visit showed of one URL. A visit through redirects has a finding for each URL on its way. */
export type Finding = {
  url: string;
  /** The key of its state. */
  key: string;
  /** How far from a seed the visit was, and what led to it, for a URL that is new. */
  depth: number;
  from: string;
  /** The stored page, where the decision needs it. */
  record?: PageRecord;
} & (
  | (PageResult & {
      /** Set if the stored page's own content is gone. */
      replacement?: Replacement;
      /** Several other pages of the site have just been replaced by the same. */
      isSoftError?: boolean;
    })
  | SitemapResult
  | { kind: 'unchanged' }
  /** `targetHash` is that of the page which has just been fetched from the target. */
  | { kind: 'redirect'; targetUrl: string; targetHash?: string; isPermanent: boolean; isMetaRefresh?: boolean }
  /** The site asks for a login, or refuses the URL. `mayBeBlock`: it refuses its robots.txt too. */
  | { kind: 'denied'; verdict: Verdict; mayBeBlock?: boolean }
  | { kind: 'rejection'; verdict: Verdict }
  /** A redirect led to it, and it gets a visit of its own. `isRepeat`: even though it has just had one. */
  | { kind: 'deferred'; hops?: number; isRepeat?: boolean }
);
