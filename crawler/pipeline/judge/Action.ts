import type { PageRecord } from '../../../common/index.js';
import type { Sighting } from '../../state/Message.js';
import type { Proposal } from '../../state/Proposal.js';
import type { Verdict } from '../../state/UrlState.js';
import type { PageVersion } from '../parse/parseResult.js';

/** What is to become of a URL. A `proposal` takes the place of the one that it had, and without one that is withdrawn. */
export type Action = { proposal?: Proposal } &
  /** `takesOver`: another URL with this content is left alone, since it may have changed as well. */
  (
    | { kind: 'store'; version: PageVersion; takesOver?: boolean }
    /** Its stored page is still right. */
    | { kind: 'confirm' }
    /** It stays what it was, page or alias, and only its status changes. */
    | { kind: 'keep'; verdict: Verdict }
    /** Its page is kept, for token holders only. */
    | { kind: 'makePrivate'; verdict: Verdict; record?: PageRecord }
    | { kind: 'drop'; verdict: Verdict }
    | { kind: 'redirect'; targetUrl: string }
    | { kind: 'copy'; into: string; hash: string }
    | { kind: 'admit'; sighting: Sighting }
    | { kind: 'requeue'; hops?: number }
  );
