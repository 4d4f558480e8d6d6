import { hostOf, urlKey } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { type Proposal, PROPOSAL_PREFIX } from '../../state/Proposal.js';
import { isPrivate, type StoredPage, type UrlState, type Verdict } from '../../state/UrlState.js';
import type { Action } from '../judge/Action.js';
import type { ContentComparer } from '../judge/ContentComparer.js';
import { signInVerdict } from '../parse/signIn.js';
import { type Recorder, versionOf } from '../record/Recorder.js';
import { CaseExaminer } from './CaseExaminer.js';
import { findMoves } from './findMoves.js';
import { type Case, groupBy, isLargeShare, type Judgement, judgeSite } from './judgeSite.js';

const STAND_IN: Verdict = { status: 'nofollow', detail: 'it is a login or error page that stored pages were sent to' };

/** Pages that were kept although their site no longer gives them. */
export interface HeldBack {
  host: string;
  pages: number;
  of: number;
  /**
   * `large-share`: too much of the site at once. `one-answer`: a login or error page stands in for them.
   * `login`: much of the site has come to ask for a login, and is private now. `blocked`: it refuses everything.
   */
  reason: 'large-share' | 'one-answer' | 'login' | 'blocked';
}

export interface ReviewResult {
  heldBack: HeldBack[];
  /** Public pages that have come to ask for a login. */
  turnedPrivate: number;
}

/** Decides on the open proposals, site by site, once every stored page has been revisited. */
export class RemovalReview {
  private readonly examiner: CaseExaminer;

  /** `isConfirmed`: the user has said that whatever the sites now give is right. */
  constructor(
    private readonly store: CrawlStore,
    private readonly comparer: ContentComparer,
    private readonly recorder: Recorder,
    private readonly isConfirmed: boolean,
  ) {
    this.examiner = new CaseExaminer(store, comparer);
  }

  async review(): Promise<ReviewResult> {
    const result: ReviewResult = { heldBack: [], turnedPrivate: 0 };
    for (const cases of groupBy(await this.openCases(), ({ key }) => hostOf(key))) {
      await this.reviewSite(hostOf(cases[0].key), cases, result);
      await this.store.commit();
    }
    return result;
  }

  private async openCases(): Promise<Case[]> {
    const { database } = this.store;
    const open: [string, StoredPage, Proposal][] = [];
    await this.store.forEachUrl((key, { page }) => {
      const proposal = database.get<Proposal>(PROPOSAL_PREFIX + key);
      if (proposal && page) open.push([key, page, proposal]);
      else database.delete(PROPOSAL_PREFIX + key);
    }, PROPOSAL_PREFIX);
    const cases = [];
    // In the order of the page log, so that each block is unpacked once.
    for (const [key, page, proposal] of open.sort((a, b) => a[1].sequence - b[1].sequence))
      cases.push(await this.examiner.examine(key, page, proposal));
    return cases.filter((found) => found !== undefined);
  }

  private async reviewSite(host: string, cases: Case[], result: ReviewResult): Promise<void> {
    const { pages, statuses } = this.store.tallies.of(host);
    const ofKind = (...kinds: Proposal['kind'][]): Case[] =>
      cases.filter(({ proposal }) => kinds.includes(proposal.kind));
    const newcomers = cases.filter(({ proposal }) => proposal.kind === 'redirect' && proposal.isNewTarget).length;
    const of = Math.max(pages - newcomers, cases.length);
    const report = (reason: HeldBack['reason'], { length }: Case[]): void => {
      if (length > 0) result.heldBack.push({ host, pages: length, of, reason });
    };

    const isBlocked = !statuses.stored && !this.isConfirmed;
    const denied = isBlocked ? ofKind('login') : ofKind('login', 'refusal');
    const newlyDenied = denied.filter(({ proposal, old }) => proposal.kind === 'login' || !isPrivate(old));
    for (const found of denied) await this.makePrivate(found);
    if (isBlocked) report('blocked', ofKind('refusal'));
    if (isLargeShare(newlyDenied.length, of) && !this.isConfirmed) report('login', newlyDenied);

    const { accepted, softErrors, tooMany } = await this.judge(ofKind('removal', 'redirect', 'copy', 'change'), of);
    for (const found of accepted) this.accept(found);
    for (const found of softErrors) await this.undo(found);
    report('one-answer', softErrors);
    report('large-share', tooMany);
    result.turnedPrivate += newlyDenied.length;
    result.turnedPrivate += softErrors.filter(({ asksForLogin, old }) => asksForLogin && !isPrivate(old)).length;
  }

  private async judge(cases: Case[], sitePages: number): Promise<Judgement> {
    if (this.isConfirmed) return { accepted: cases, softErrors: [], tooMany: [] };
    const judgement = judgeSite(cases, sitePages);
    const gone = judgement.tooMany.filter(({ proposal }) => proposal.kind === 'removal');
    if (gone.length === 0) return judgement;
    await findMoves(this.store, this.examiner, gone);
    return judgeSite(cases, sitePages);
  }

  private accept({ key, proposal, into }: Case): void {
    this.store.setPending({ reclaim: true });
    if (proposal.kind === 'removal') this.apply(key, { kind: 'drop', verdict: proposal.verdict });
    else if (proposal.kind === 'redirect') this.apply(key, { kind: 'redirect', targetUrl: proposal.targetUrl });
    else if (proposal.kind === 'copy') this.apply(key, { kind: 'copy', into: into as string, hash: proposal.hash });
    else this.store.database.delete(PROPOSAL_PREFIX + key);
  }

  /** The first pages to meet an error page looked like honest changes, and what they redirected to like new pages. */
  private async undo(found: Case): Promise<void> {
    const { key, proposal, old, asksForLogin = false } = found;
    if (proposal.kind === 'change' && proposal.previous) {
      const record = await this.comparer.recordOf(key, old);
      if (record) this.apply(key, { kind: 'store', version: versionOf(record, old, asksForLogin) });
      else this.store.database.delete(PROPOSAL_PREFIX + key);
      return;
    }
    if (asksForLogin) await this.makePrivate(found, proposal);
    if (proposal.kind !== 'redirect' || !proposal.isNewTarget) return;
    const targetKey = urlKey(proposal.targetUrl);
    const target = this.store.urls.get(targetKey);
    if (target?.status === 'stored' || target?.status === 'duplicate')
      this.recorder.apply(targetKey, target, { kind: 'drop', verdict: STAND_IN });
  }

  /** Its status stays. `proposal` stays open, for a redirect that the user may yet confirm. */
  private async makePrivate({ key, old }: Case, proposal?: Proposal): Promise<void> {
    if (isPrivate(old)) return proposal ? undefined : this.store.database.delete(PROPOSAL_PREFIX + key);
    const record = await this.comparer.recordOf(key, old);
    const { status, detail } = this.store.urls.get(key) as UrlState;
    const verdict = detail === undefined ? signInVerdict(false) : { status, detail };
    this.apply(key, { kind: 'makePrivate', verdict, record, proposal });
  }

  /** `remove` may have taken the page while the review was reading. */
  private apply(key: string, action: Action): void {
    const state = this.store.urls.get(key);
    if (state?.page) this.recorder.apply(key, state, action);
    else this.store.database.delete(PROPOSAL_PREFIX + key);
  }
}
