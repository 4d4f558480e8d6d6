import type { PageRecord } from '../../../common/index.js';
import type { Admission } from '../../frontier/Admission.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { PROPOSAL_PREFIX } from '../../state/Proposal.js';
import { asPrivate, type StoredPage, type UrlState, type Verdict } from '../../state/UrlState.js';
import type { Action } from '../judge/Action.js';
import type { PageVersion } from '../parse/parseResult.js';
import type { Deduplicator } from './Deduplicator.js';

/** A stored page, ready to be stored again. */
export function versionOf({ header, parsed, raw }: PageRecord, facts: StoredPage, makesPrivate: boolean): PageVersion {
  return makesPrivate
    ? { facts: asPrivate(facts), entry: { header: { ...header, private: true }, parsed, raw } }
    : { facts, entry: { header, parsed, raw } };
}

/** The record stage: carries out what a visit or the review has decided. */
export class Recorder {
  constructor(
    private readonly store: CrawlStore,
    private readonly deduplicator: Deduplicator,
    private readonly admission: Admission,
  ) {}

  apply(key: string, state: UrlState, action: Action): void {
    const { deduplicator, admission } = this;
    const { urls, database } = this.store;
    if (action.kind === 'admit') return admission.admit(state.url, action.sighting);
    if (action.kind === 'requeue') return admission.requeue(key, { ...state, hops: action.hops });
    if (action.proposal) database.put(PROPOSAL_PREFIX + key, action.proposal);
    else if (state.page) database.delete(PROPOSAL_PREFIX + key);
    switch (action.kind) {
      case 'store':
        return action.takesOver
          ? deduplicator.takeOver(key, state, action.version)
          : deduplicator.put(key, state, action.version);
      case 'confirm':
        return deduplicator.confirm(key, state, state.page as StoredPage);
      case 'keep':
        return void urls.settle(key, state, action.verdict.status, action.verdict.detail);
      case 'makePrivate':
        return this.makePrivate(key, state, action.verdict, action.record);
      case 'drop':
        return deduplicator.drop(key, state, action.verdict);
      case 'redirect':
        return deduplicator.makeRedirect(key, state, action.targetUrl);
      case 'copy':
        deduplicator.makeCopy(key, state, action.into, action.hash);
        // It is fetched once more, since its URL may be the better one for the content, whose body was not kept.
        return urls.enqueue(key, urls.get(key) as UrlState, state.depth);
    }
  }

  /** A page that cannot be read cannot be marked either, and must not stay public. The next crawl asks for it again. */
  private makePrivate(key: string, state: UrlState, verdict: Verdict, record?: PageRecord): void {
    if (!record || record.sequence !== state.page?.sequence) return this.deduplicator.drop(key, state, verdict);
    this.deduplicator.putAsPrivate(key, state, versionOf(record, state.page, true), verdict);
  }
}
