import { hostOf, urlKey } from '../../../common/index.js';
import type { AddressGuard } from '../../fetch/AddressGuard.js';
import { isMirrored, type Seed } from '../../state/CrawlPlan.js';
import { hostnameOf, registrableDomain } from '../../frontier/urls/hosts.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import { rulesOf } from '../../frontier/scope/ScopeRules.js';
import type { FetchResult } from './FetchResult.js';

/** A seed that redirects to a new address each time must not grow the plan for ever. */
const MAX_JOINED = 20;

/** Only a seed's redirect can widen a crawl, and only within the seed's registrable domain. */
export class SeedRedirects {
  constructor(
    private readonly store: CrawlStore,
    private readonly guard: Pick<AddressGuard, 'isPrivate'>,
    private readonly notify: (notice: string) => void,
  ) {}

  follow(seed: Seed, targetUrl: string): void {
    const rules = rulesOf(this.store);
    const [seedHost, targetHost] = [hostOf(seed.url), hostOf(targetUrl)];
    if (isMirrored(seed) || rules.seeds.seedWithKey(urlKey(targetUrl)) || rules.excluded(targetUrl)) return;
    if (registrableDomain(seedHost) !== registrableDomain(targetHost)) return;
    if (rules.seeds.isNamed(targetHost) && !rules.objection({ url: targetUrl, depth: 0 })) return;
    const joined = seed.joined ?? { from: seed.url, mayBePrivate: this.guard.isPrivate(hostnameOf(seedHost)) };
    if (rules.plan.seeds.filter((other) => other.joined?.from === joined.from).length >= MAX_JOINED) return;
    this.store.changeSeeds({ joins: { url: targetUrl, scope: seed.scope, joined } });
    this.notify(`${seed.url} redirects to ${targetUrl}, which joins the scope.`);
  }

  /** A meta refresh counts as a redirect. Once the seed gives a page again, what it redirected to leaves the scope. */
  visited({ key, hops, outcome }: FetchResult): void {
    const seed = rulesOf(this.store).seeds.seedWithKey(key);
    if (!seed || outcome.kind !== 'page') return;
    if (outcome.redirect) this.follow(seed, outcome.redirect);
    else if (hops.length === 0 && this.store.plan.seeds.some(({ joined }) => joined?.from === seed.url))
      this.store.changeSeeds({ leaveFrom: seed.url });
  }
}
