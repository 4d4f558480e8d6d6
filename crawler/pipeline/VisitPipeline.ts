import { hostOf } from '../../common/index.js';
import type { FamilyGate } from '../frontier/families/FamilyGate.js';
import { rulesOf } from '../frontier/scope/ScopeRules.js';
import type { CrawlStore } from '../state/CrawlStore.js';
import type { FrontierEntry } from '../state/HostQueues.js';
import { changed, isSitemapKey, type UrlState } from '../state/UrlState.js';
import type { ContentComparer } from './judge/ContentComparer.js';
import { decide } from './judge/decide.js';
import { withFeedDate } from './judge/feedDate.js';
import type { Finding } from './judge/Finding.js';
import { type FindingContext, findingsOf } from './judge/findings.js';
import type { PageReader } from './PageReader.js';
import { wasDenied } from './parse/signIn.js';
import type { LinkFollower } from './record/LinkFollower.js';
import type { Recorder } from './record/Recorder.js';
import { Claimant, Claims } from './request/Claims.js';
import type { SeedRedirects } from './request/SeedRedirects.js';
import { afterRevisit } from '../frontier/freshness/observations.js';

export interface Stages {
  families: FamilyGate;
  reader: PageReader;
  comparer: ContentComparer;
  recorder: Recorder;
  links: LinkFollower;
  seedRedirects: SeedRedirects;
}

/** Takes one queued URL through the stages of a visit: fetch, parse, render, judge, compare, decide, record, follow. */
export class VisitPipeline {
  private readonly claims = new Claims();

  /** `isConfirmed`: the user has said that whatever the sites now give is right. */
  constructor(
    private readonly store: CrawlStore,
    private readonly stages: Stages,
    private readonly context: FindingContext & { isConfirmed: boolean },
  ) {}

  /** Afterwards the entry is out of the queue, whatever happened. `onFetched` says that the network is free again. */
  visit(entry: FrontierEntry, onFetched: () => void): Promise<void> {
    return this.stages.families.inTurn(this.store.urls.get(entry.key), () => this.visitNow(entry, onFetched));
  }

  private async visitNow({ key, queueKey }: FrontierEntry, onFetched: () => void): Promise<void> {
    const claimant = new Claimant();
    try {
      await this.claims.claim(key, claimant);
      const entry = this.store.urls.get(key);
      // A redirect may have brought another visit here in the meantime.
      if (entry?.queued !== queueKey || this.stages.families.holdsBack(key, entry)) return;

      const claim = (hop: string): Promise<void> => this.claims.claim(hop, claimant);
      const parsed = await this.stages.reader.read({ key, entry, claim, onFetched });
      const findings = findingsOf(await this.stages.comparer.discountTemplate(parsed), this.context);
      const compared = await this.compare(findings);
      this.stages.seedRedirects.visited(parsed);
      this.record(compared);
    } finally {
      this.claims.release(claimant);
    }
  }

  /** Reads what the decisions will need, so that they can be synchronous. */
  async compare(findings: readonly Finding[]): Promise<Finding[]> {
    const { store, stages } = this;
    const compared = [];
    for (const finding of findings)
      compared.push(store.holds(finding.url) ? await stages.comparer.compare(finding) : finding);
    if (store.leases) await store.leases.preload(findings.flatMap((finding) => stages.links.keysFor(finding)));
    return compared;
  }

  /**
   * It is synchronous, so that an outcome and its new links are in the same commit, and no two visits race for a URL or
   * a content. Findings about a host that another crawler holds are sent to that one.
   */
  record(findings: readonly Finding[]): void {
    const { store } = this;
    const elsewhere = new Map<string, Finding[]>();
    for (const finding of findings) {
      if (store.holds(finding.url)) this.recordOne(finding);
      else
        elsewhere.set(hostOf(finding.url), [
          ...(elsewhere.get(hostOf(finding.url)) ?? []),
          { ...finding, record: undefined },
        ]);
    }
    for (const [host, sent] of elsewhere) store.hostLeases.send(host, { kind: 'findings', findings: sent });
  }

  private recordOne(finding: Finding): void {
    const { store } = this;
    const { recorder, links } = this.stages;
    const { key } = finding;
    const state = this.stateOf(finding);
    const removed = rulesOf(store).removed(finding.url);
    const action = decide(withFeedDate(finding, state), state, {
      urls: store.urls,
      removed,
      isConfirmed: this.context.isConfirmed,
    });
    const hasLinks = !removed && !('verdict' in action && wasDenied(action.verdict));
    if (finding.kind === 'page' && hasLinks) {
      const trace = links.trace(key, state, finding);
      const overrides = rulesOf(store).overridesFor(finding.url);
      recorder.apply(
        key,
        changed(state, {
          lineage: trace.lineage,
          sample: trace.sample,
          doubt: undefined,
          isPutLast: undefined,
          cameCloser: undefined,
          overrides,
        }),
        action,
      );
      const queuedBefore = store.tallies.total.queued;
      links.followPage(finding, trace, state.depth + 1);
      this.noteVisit(key, state, store.tallies.total.queued > queuedBefore);
    } else {
      recorder.apply(key, state, action);
      if (finding.kind === 'sitemap' && hasLinks) links.followSitemap(finding, state);
      if (finding.kind !== 'deferred' && !isSitemapKey(key)) this.noteVisit(key, state, false);
    }
  }

  private noteVisit(key: string, before: UrlState, ledToNew: boolean): void {
    const { urls } = this.store;
    const after = before.status === 'queued' ? undefined : urls.get(key);
    const freshness = after && afterRevisit(before, after, ledToNew, Date.now());
    if (freshness) urls.save(key, { ...after, freshness });
  }

  /** A redirect's target is as close to a seed as the URL that led to it. A run of redirects ends where none follows. */
  private stateOf({ kind, key, url, depth, from }: Finding): UrlState {
    const known = this.store.urls.get(key);
    if (!known) return { url, status: 'queued', depth, from };
    const hops = kind === 'redirect' || isSitemapKey(key) ? known.hops : undefined;
    return changed(known, { depth: Math.min(known.depth, depth), hops });
  }
}
