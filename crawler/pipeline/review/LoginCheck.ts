import { hostOf, urlKey } from '../../../common/index.js';
import type { FormSessions } from '../../fetch/login/FormSessions.js';
import type { Admission } from '../../frontier/Admission.js';
import type { CrawlStore } from '../../state/CrawlStore.js';
import type { UrlState } from '../../state/UrlState.js';
import { RETRY_PREFIX } from '../../state/UrlTable.js';
import { wasDenied } from '../parse/signIn.js';

const PARENTS_PROBED = 2;

/** A site that no longer takes the login which was given for it. */
export interface FailedLogin {
  host: string;
  /** The URLs that it refused. The next run tries them again. */
  urls: number;
  /** Set if signing in at its form failed. */
  reason?: string;
}

interface Denials {
  count: number;
  /** Those that asked for a login, where the others only said that the page is forbidden. */
  asked: number;
  hasStoredPage: boolean;
  parents: Set<string>;
}

/** Tells a login that has expired from one that just does not open every page. */
export class LoginCheck {
  private readonly lastStored = new Map<string, string>();
  private readonly probes = new Map<string, string[]>();

  constructor(
    private readonly store: CrawlStore,
    private readonly admission: Admission,
    private readonly hasLogin: (url: string) => boolean,
    private readonly sessions: Pick<FormSessions, 'failures'>,
  ) {}

  settled({ url, status }: UrlState): void {
    if (status === 'stored' && this.hasLogin(url)) this.lastStored.set(hostOf(url), urlKey(url));
  }

  /** Where it is in doubt, it queues pages that the login has opened before. Resolves to whether it did. */
  async probe(): Promise<boolean> {
    const { urls } = this.store;
    let hasQueued = false;
    for (const [host, denials] of await this.denialsByHost()) {
      if (this.probes.has(host) || this.hasFailed(host, denials)) continue;
      const candidates = new Set([...denials.parents, this.lastStored.get(host) ?? ''].filter(Boolean));
      const keys = [...candidates].filter((key) => urls.get(key)?.status === 'stored');
      this.probes.set(host, keys);
      for (const key of keys) this.admission.requeue(key, urls.get(key) as UrlState);
      hasQueued ||= keys.length > 0;
    }
    return hasQueued;
  }

  async failedLogins(): Promise<FailedLogin[]> {
    const failed = [...(await this.denialsByHost())].filter(([host, denials]) => this.hasFailed(host, denials));
    const unsigned = this.sessions.failures.map(([origin, { message: reason }]) => {
      const { host } = new URL(origin);
      return { host, urls: this.store.tallies.of(host).statuses.failed ?? 0, reason };
    });
    const others = failed.filter(([host]) => !unsigned.some((login) => login.host === host));
    return [...unsigned, ...others.map(([host, { count }]) => ({ host, urls: count }))];
  }

  private hasFailed(host: string, { asked, hasStoredPage }: Denials): boolean {
    const { urls, tallies } = this.store;
    const opened = tallies.of(host).statuses.stored ?? 0;
    if (opened === 0 || hasStoredPage || (asked >= 2 && asked * 2 > opened)) return true;
    return this.probes.get(host)?.some((key) => wasDenied(urls.get(key) as UrlState)) ?? false;
  }

  private async denialsByHost(): Promise<Map<string, Denials>> {
    const byHost = new Map<string, Denials>();
    await this.store.forEachUrl((_, state) => {
      if (state.queued || !wasDenied(state) || !this.hasLogin(state.url)) return;
      const host = hostOf(state.url);
      const denials = byHost.get(host) ?? { count: 0, asked: 0, hasStoredPage: false, parents: new Set<string>() };
      byHost.set(host, denials);
      const hasAsked = !state.detail?.startsWith('HTTP 403');
      denials.count++;
      denials.asked += Number(hasAsked);
      denials.hasStoredPage ||= hasAsked && state.page !== undefined;
      if (state.from !== undefined && hostOf(state.from) === host && denials.parents.size < PARENTS_PROBED)
        denials.parents.add(urlKey(state.from));
    }, RETRY_PREFIX);
    return byHost;
  }
}
