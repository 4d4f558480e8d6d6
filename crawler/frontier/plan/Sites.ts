import {
  type CrawlSettings,
  hostOf,
  InputError,
  type Login,
  parseWebUrl,
  type RenderMode,
  withVariables,
  type Scope,
  type SiteSettings,
} from '../../../common/index.js';
import { isLoopbackHost } from '../urls/hosts.js';
import { readAddress } from '../urls/addresses.js';
import type { CrawlPlan, NamedSeed } from '../../state/CrawlPlan.js';
import type { SeedLogin } from './seeds.js';

const DEFAULT_DELAY_SECONDS = 1;

export interface Manners {
  delayMs: number;
  perHost: number;
}

/** The settings as they hold for each host. */
export class Sites {
  private readonly byHost = new Map<string, SiteSettings>();
  private readonly loginsByOrigin = new Map<string, Login>();
  private readonly overridden: ReadonlySet<string>;
  private readonly robotsIgnored: Set<string>;

  /** `overridesSites` tells whether a flag or variable gave a setting, which then wins over a site's own. */
  constructor(
    private readonly settings: CrawlSettings,
    overridesSites: (name: string) => boolean,
    seeds: readonly NamedSeed[],
    seedLogins: readonly SeedLogin[],
    private readonly variables: Readonly<Record<string, string | undefined>> = {},
  ) {
    this.overridden = new Set(['scope', 'delay', 'perHost', 'budget', 'render'].filter((name) => overridesSites(name)));
    const seedOrigins = new Set(seeds.map((seed) => new URL(seed.mirror?.source ?? seed.url).origin));
    for (const [name, site] of Object.entries(settings.sites)) this.addSite(name, site, seedOrigins);
    for (const { origin, ...login } of seedLogins)
      this.loginsByOrigin.set(origin, { ...this.loginsByOrigin.get(origin), ...login });
    this.robotsIgnored = new Set(settings.ignoreRobots?.map((host) => readAddress(host, '--ignore-robots').url.host));
  }

  isListed(host: string): boolean {
    return this.byHost.has(host);
  }

  manners(host: string): Manners {
    const isLocal = isLoopbackHost(host);
    return {
      delayMs: 1000 * (this.valueFor(host, 'delay') ?? (isLocal ? 0 : DEFAULT_DELAY_SECONDS)),
      perHost: this.valueFor(host, 'perHost') ?? (isLocal ? Infinity : 1),
    };
  }

  budget(host: string): number | undefined {
    return this.valueFor(host, 'budget');
  }

  scope(url: string): Scope | undefined {
    return this.overridden.has('scope') ? undefined : this.byHost.get(hostOf(url))?.scope;
  }

  ignoresRobots(host: string): boolean {
    const named = this.robotsIgnored.has(host) || this.robotsIgnored.has(host.replace(/:\d+$/, ''));
    return named || this.byHost.get(host)?.ignoreRobots === true;
  }

  /** The modes that single hosts were given, on top of the remembered ones. `--render never` turns them all off. */
  renderByHost(remembered: Record<string, RenderMode> = {}): Record<string, RenderMode> | undefined {
    if (this.overridden.has('render') && this.settings.render === 'never') return undefined;
    const modes = { ...remembered };
    for (const [host, { render }] of this.byHost) if (render) modes[host] = render;
    return Object.keys(modes).length > 0 ? modes : undefined;
  }

  get hasLogins(): boolean {
    return this.loginsByOrigin.size > 0;
  }

  /** The part of `sites` and `rules` that decides what is crawled, and that the plan keeps. */
  ownerRules(): Pick<CrawlPlan, 'sites' | 'rules'> {
    const sites = [...this.byHost]
      .filter(([, site]) => site.include ?? site.exclude ?? site.ignoreRobotsTags)
      .map(([host, { include, exclude, ignoreRobotsTags }]) => [host, { include, exclude, ignoreRobotsTags }] as const);
    const rules = this.settings.rules
      .filter(({ index, follow }) => (index ?? follow) !== undefined)
      .map(({ match, index, follow }) => ({ match, index, follow }));
    return {
      sites: sites.length > 0 ? Object.fromEntries(sites) : undefined,
      rules: rules.length > 0 ? rules : undefined,
    };
  }

  get loginOrigins(): string[] {
    return [...this.loginsByOrigin.keys()];
  }

  login(origin: string): Login | undefined {
    return this.loginsByOrigin.get(origin);
  }

  private valueFor(host: string, name: 'delay' | 'perHost' | 'budget'): number | undefined {
    return (this.overridden.has(name) ? undefined : this.byHost.get(host)?.[name]) ?? this.settings[name];
  }

  private addSite(name: string, site: SiteSettings, seedOrigins: ReadonlySet<string>): void {
    const { url } = readAddress(name, 'sites');
    if (url.pathname !== '/')
      throw new InputError(`sites: ${url.origin}${url.pathname} has a path. Name the site as ${url.origin}.`);
    this.byHost.set(url.host, { ...this.byHost.get(url.host), ...site });
    if (!site.login) return;
    // A login goes unencrypted only where the user wrote or seeded http.
    const origins = name.includes('://')
      ? [url.origin]
      : [`https://${url.host}`, ...[`http://${url.host}`].filter((origin) => seedOrigins.has(origin))];
    const login = withVariables(site.login, this.variables, url.host);
    for (const origin of origins) {
      const form = login.form && { ...login.form, url: formAddress(login.form.url, origin) };
      this.loginsByOrigin.set(origin, { ...login, form });
    }
  }
}

/** The address of a sign-in form may be a path on its site, or leave out the scheme. */
function formAddress(typed: string, origin: string): string {
  const { protocol, host } = new URL(origin);
  const url = parseWebUrl(typed.startsWith(`${host}/`) ? `${protocol}//${typed}` : typed, origin);
  if (url) return url.href;
  throw new InputError(`sites: login.form.url for ${host} is not a web address. Write it like ${origin}/login.`);
}
