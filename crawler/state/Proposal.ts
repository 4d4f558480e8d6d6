import type { UrlStatus } from '../../common/index.js';
import type { Verdict } from '../frontier/scope/ScopeRules.js';
import type { PageFacts, StoredPage } from './UrlState.js';

export const PROPOSAL_PREFIX = 'proposal:';

/** A change that would lose a stored page's content. It stays open until all of the site has been seen. */
export type Proposal =
  | { kind: 'removal'; verdict: Verdict }
  | { kind: 'redirect'; targetUrl: string; isPermanent: boolean; isNewTarget: boolean }
  | { kind: 'copy'; hash: string }
  | { kind: 'login' }
  /** With `previous`, the new version is stored already, and the old one can still be put back. */
  | { kind: 'change'; look: number; hash: string; previous?: StoredPage };

const REMOVING: ReadonlySet<UrlStatus> = new Set(['gone', 'noindex', 'blocked', 'out-of-scope', 'too-deep']);

/** Whether a status removes a stored page. No failure does. */
export const removesPage = (status: UrlStatus): boolean => REMOVING.has(status);

/** This many different pages that come to look the same have met a login or error page. */
export const WALL_VICTIMS = 3;

/** A login box that is added beside the content changes neither the title nor much of the length. */
export function isLoginInPlaceOf(old: PageFacts, fetched: PageFacts): boolean {
  if (!fetched.hasPasswordField || old.hasPasswordField) return false;
  return fetched.titleChecksum !== old.titleChecksum || fetched.textLength < old.textLength / 2;
}
