import type { UrlStatus } from '../../common/index.js';
import type { StoredPage, Verdict } from './UrlState.js';

export const PROPOSAL_PREFIX = 'proposal:';

/** What has taken the place of a page's own content. */
export interface Replacement {
  /**
   * Of the whole new text and of the part that was added, without what varies on an error page. Pages that meet the
   * same error page share one of the two.
   */
  softErrorHashes: [whole: number, added: number];
  /** Enough of the page's own words are left that it may just have been edited. */
  keepsOwnWords: boolean;
  asksForLogin: boolean;
  /** The new text says too much for a mere notice. */
  hasProse: boolean;
}

/** A change that would lose a stored page's content. It stays open until all of the site has been seen. */
export type Proposal =
  | { kind: 'removal'; verdict: Verdict }
  | { kind: 'redirect'; targetUrl: string; isPermanent: boolean; isNewTarget: boolean }
  | { kind: 'copy'; hash: string }
  /** It has come to ask for a login. */
  | { kind: 'login' }
  /** It was refused, and so was the site's robots.txt. */
  | { kind: 'refusal' }
  /** With `previous`, the new version is stored already, and the old one can still be put back. */
  | { kind: 'change'; hash: string; replacement?: Replacement; previous?: StoredPage };

const REMOVING: ReadonlySet<UrlStatus> = new Set([
  'gone',
  'noindex',
  'blocked',
  'out-of-scope',
  'too-deep',
  'encrypted',
]);

/** Whether a status removes a stored page. No failure does. */
export const removesPage = (status: UrlStatus): boolean => REMOVING.has(status);
