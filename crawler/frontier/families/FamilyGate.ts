import PQueue from 'p-queue';
import { hostOf, urlKey } from '../../../common/index.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { UrlState, Verdict } from '../../state/UrlState.js';
import { rulesOf } from '../scope/ScopeRules.js';
import { familyOf, feedFamilyOf, refines } from './Family.js';
import { isSpentSource } from './FamilyLearner.js';
import { type FamilyTable, parameterFamily, untitledFamily } from './FamilyTable.js';

/** Added to the depth of a URL that is put last. */
const LATENESS = 1500;
/** After this many times the trap limit, pages under one title wait for all others, however their text differs. */
const FLOOD = 4;
/** The feeds of a site's front page and of its sections are always read. */
const MAX_DEPTH_OF_MAIN_FEEDS = 2;
const STOPPED = 'its family, ';

/** URLs of one pattern that a run did not fetch. */
export interface StoppedFamily {
  host: string;
  pattern: string;
  urls: number;
  example: string;
  /** A rule with this `match` and `"follow": true` has them fetched. */
  match: string;
}

export const isOfStoppedFamily = (detail = ''): boolean => detail.startsWith(STOPPED);

/**
 * Stands before each visit. A URL of a spent family is put last, and when it comes up again it is stopped, unless the
 * family has given something meanwhile, or a page with content or a sitemap vouches for it.
 */
export class FamilyGate {
  private readonly stoppedByName = new Map<string, StoppedFamily>();
  private readonly sampling = new Map<string, PQueue>();

  constructor(
    private readonly store: CrawlStore,
    private readonly table: FamilyTable,
  ) {}

  get stopped(): StoppedFamily[] {
    return [...this.stoppedByName.values()].sort((a, b) => b.urls - a.urls);
  }

  /**
   * A family in doubt is visited one page at a time, or a fast site would give far more than the sample. So is what was
   * put last, which would else use up the page limit while each link of a chain waits for the one before.
   */
  async inTurn(state: UrlState | undefined, visit: () => Promise<void>): Promise<void> {
    if (!state || !(state.doubt ?? state.isFeed ?? state.isPutLast) || !this.applies(state)) return visit();
    const host = hostOf(state.url);
    const name = state.isFeed ? feedFamilyOf(state.url) : (state.doubt?.view ?? familyOf(state.url).name);
    if (!state.isPutLast && this.table.isThriving(host, name)) return visit();
    const line = state.isPutLast ? host : host + name;
    const queue = this.sampling.get(line) ?? new PQueue({ concurrency: 1 });
    this.sampling.set(line, queue);
    await queue.add(async () => {
      // Links that are not committed yet cannot overtake it.
      if (state.isPutLast && this.stoppingFamily(state) === undefined) await this.store.commitInStream();
      await visit();
    });
    if (queue.size + queue.pending === 0) this.sampling.delete(line);
  }

  /** Whether the URL has been put last or stopped, and so is not to be fetched now. */
  holdsBack(key: string, state: UrlState): boolean {
    if (!this.applies(state)) return false;
    const { urls } = this.store;
    const pattern = this.stoppingFamily(state);
    if (!state.isPutLast && (pattern !== undefined || this.isPoor(state))) {
      urls.enqueue(key, { ...state, isPutLast: true }, state.depth + LATENESS);
      return true;
    }
    if (pattern === undefined) return false;
    const { status, detail } = verdictOn(pattern);
    urls.settle(key, { ...state, isPutLast: undefined }, status, detail);
    this.count(state.url, pattern);
    return true;
  }

  /** Whether a URL that was stopped would be so again, as it has now been found. */
  staysStopped(state: UrlState): boolean {
    return this.applies(state) && this.stoppingFamily(state) !== undefined;
  }

  private applies({ url, status, page, depth }: UrlState): boolean {
    return this.table.limit > 0 && status === 'queued' && !page && depth > 0 && !rulesOf(this.store).owner.wants(url);
  }

  private stoppingFamily({ url, doubt, from, isFeed, depth }: UrlState): string | undefined {
    const { table } = this;
    const host = hostOf(url);
    if (isFeed)
      return depth > MAX_DEPTH_OF_MAIN_FEEDS && table.isSpent(host, feedFamilyOf(url)) ? feedFamilyOf(url) : undefined;
    if (!doubt || from === undefined) return undefined;
    if (doubt.view !== undefined && table.isSpent(host, doubt.view)) return doubt.view;
    const source = this.store.urls.get(urlKey(from))?.sample;
    const { name, kind, parameters, hasId } = familyOf(url);
    const isViewOfView = doubt.view !== undefined && source?.view !== undefined && refines(url, from);
    if (isViewOfView && table.isSpent(host, name)) return name;
    if (!source?.isBarren) return undefined;
    const isFromSpent = isSpentSource(table, from, source);
    // A list with nothing of its own may hold items that differ only in numbers, so it vouches until it is spent too.
    const mayBeItem = !hasId && !(kind === 'plain' && refines(url, from));
    if ((isFromSpent || !mayBeItem) && table.isSpent(host, name)) return name;
    if (!isFromSpent || table.hasGiven(host, name)) return undefined;
    // These need no sample of their own: an id among parameters that are all idle, and a filter on a spent filter.
    if (
      hasId &&
      kind === 'product' &&
      parameters.length > 0 &&
      parameters.every((each) => table.isSpent(host, parameterFamily(each)))
    )
      return name;
    if (!refines(url, from)) return undefined;
    return parameters.length > 0 ? `${name.split('?', 1)[0]}?* (more parameters)` : name;
  }

  private isPoor({ url, isFeed }: UrlState): boolean {
    if (isFeed) return false;
    const host = hostOf(url);
    const { name, parameters } = familyOf(url);
    const isPoorParameter = (parameter: string): boolean =>
      this.table.isSpent(host, untitledFamily(parameter), FLOOD) ||
      (!this.table.hasGiven(host, name) && this.table.isSpent(host, parameterFamily(parameter)));
    return this.table.isSpent(host, name) || (parameters.length > 1 && parameters.some(isPoorParameter));
  }

  private count(url: string, pattern: string): void {
    const host = hostOf(url);
    const { match } = familyOf(url);
    const family = this.stoppedByName.get(host + pattern) ?? { host, pattern, urls: 0, example: url, match };
    this.stoppedByName.set(host + pattern, family);
    family.urls++;
    if (family.match !== match) family.match = sharedPattern(family.match, match);
  }
}

const verdictOn = (pattern: string): Verdict => ({
  status: 'trap',
  detail: `${STOPPED}${pattern}, was sampled and gave nothing new`,
});

/** A pattern that covers two others: what they begin and end with. */
function sharedPattern(a: string, b: string): string {
  let [start, end] = [0, 0];
  const shortest = Math.min(a.length, b.length);
  while (start < shortest && a[start] === b[start]) start++;
  while (end < shortest - start && a.at(-1 - end) === b.at(-1 - end)) end++;
  return `${a.slice(0, start)}*${a.slice(a.length - end)}`.replace(/\*+/g, '*');
}
