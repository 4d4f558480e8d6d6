import QuickLRU from 'quick-lru';
import { hostOf, type Login, originOf } from '../../common/index.js';
import type { Sites } from '../frontier/plan/Sites.js';
import { registrableDomain } from '../frontier/urls/hosts.js';
import { CookieStore } from './CookieStore.js';

const MAX_JARS = 10_000;
/** Shorter values are too likely to be ordinary words of a page. */
const MIN_SECRET_LENGTH = 8;
const SECRET_HEADER = /auth|token|key|secret|cookie|pass/i;
const SECRET_FIELD = /pass|pw|secret|token|key|pin|code|kennwort|senha|clave|mdp/i;
/** By its name, or by a value too long to be a preference. */
const SECRET_COOKIE = /^(?:[^=]*(?:sess|sid|auth|token|key|secret|pass)[^=]*=|[^=]*=(?=.{16}))(.*)$/i;
/** A site also keeps names and addresses in cookies, and those are words of its pages. */
const RANDOM_VALUE = /^(?=.*\d)(?!.*(?:%2F|%40|@))[^/]{16,}$/i;

/** Who makes a request: a visitor without the site's login, or a sign-in that collects cookies of its own. */
export type Identity = 'anonymous' | CookieStore;

/** What one request carries, and where the cookies of its answer go. */
export interface RequestCredentials {
  /** With names in lower case. */
  headers: Record<string, string>;
  keepCookies(setCookies: readonly string[]): void;
}

/** Logins, and the cookies that sites set during one run. Neither is ever stored. */
export class Credentials {
  private readonly byDomain = new QuickLRU<string, CookieStore>({ maxSize: MAX_JARS });
  /** What a site with a login sets stays with that origin, whatever domain the cookie claims. */
  private readonly byLoginOrigin = new Map<string, CookieStore>();
  private readonly passwords = new Set<string>();

  constructor(private readonly sites: Sites) {}

  /** `pageCookies` is the Cookie header that a browser would send. */
  forRequest(url: string, identity?: Identity, pageCookies?: string): RequestCredentials {
    const login = this.sites.login(originOf(url));
    if (login && identity === 'anonymous') return { headers: {}, keepCookies: () => {} };
    const headers = login ? loginHeaders(login) : {};
    // A late answer must not spoil the session that has begun since.
    const own = identity instanceof CookieStore ? identity : login && this.sessionOf(originOf(url));
    const set = (own ?? this.domainCookies(url))?.cookiesFor(url) ?? [];
    if (set.length > 0 || pageCookies) {
      // A session cookie that the site has renewed takes the place of the given one.
      const given = [...new Set([headers.cookie, pageCookies].flatMap((header) => header?.split(/;\s*/) ?? []))];
      const kept = given.filter((pair) => !set.some(({ key }) => pair.startsWith(`${key}=`)));
      headers.cookie = [...kept, ...set.map((cookie) => cookie.cookieString())].join('; ');
    }
    const keepCookies = (setCookies: readonly string[]): void => {
      if (setCookies.length > 0) (own ?? this.domainCookies(url) ?? this.addDomain(url)).keep(url, setCookies);
    };
    return { headers, keepCookies };
  }

  /** The cookies that the scripts of a page may read, as Set-Cookie values. */
  cookiesForScripts(url: string): string[] {
    const store = this.sites.login(originOf(url)) ? this.sessionOf(originOf(url)) : this.domainCookies(url);
    const readable = store?.cookiesFor(url).filter(({ httpOnly }) => !httpOnly) ?? [];
    return readable.map((cookie) => `${cookie.cookieString()}; Path=${cookie.path ?? '/'}`);
  }

  beginSession(origin: string, cookies: CookieStore, passwords: readonly string[]): void {
    this.byLoginOrigin.set(origin, cookies);
    for (const password of passwords) this.passwords.add(password);
  }

  /** What a page from this URL must not be stored with; undefined where there is no login. */
  secretsFor(url: string): string[] | undefined {
    const login = this.sites.login(originOf(url));
    if (!login) return undefined;
    const values = Object.entries(loginHeaders(login)).flatMap(([name, value]) => {
      if (name === 'cookie') return value.split(/;\s*/).flatMap((pair) => SECRET_COOKIE.exec(pair)?.[1] ?? []);
      return SECRET_HEADER.test(name) ? [value.replace(/^\w+ +/, '')] : [];
    });
    for (const [name, value] of Object.entries(login.form?.fields ?? {}))
      if (SECRET_FIELD.test(name) || this.passwords.has(value)) values.push(value, ...otherSpellings(value));
    const session = login.form ? this.sessionOf(originOf(url)).cookiesFor(url) : [];
    values.push(...session.map(({ value }) => value).filter((value) => RANDOM_VALUE.test(value)));
    return [...new Set([...values, login.password ?? ''])].filter(({ length }) => length >= MIN_SECRET_LENGTH);
  }

  private sessionOf(origin: string): CookieStore {
    let cookies = this.byLoginOrigin.get(origin);
    if (!cookies) this.byLoginOrigin.set(origin, (cookies = new CookieStore()));
    return cookies;
  }

  private domainCookies(url: string): CookieStore | undefined {
    return this.byDomain.size > 0 ? this.byDomain.get(registrableDomain(hostOf(url))) : undefined;
  }

  private addDomain(url: string): CookieStore {
    const cookies = new CookieStore();
    this.byDomain.set(registrableDomain(hostOf(url)), cookies);
    return cookies;
  }
}

/** As a submitted form and as HTML have it. */
function otherSpellings(value: string): string[] {
  const inText = value.replaceAll('&', '&amp;').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
  return [new URLSearchParams([['', value]]).toString().slice(1), inText, inText.replaceAll('"', '&quot;')];
}

function loginHeaders({ username, password, headers = {}, cookies = {} }: Login): Record<string, string> {
  const all = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (username || password)
    all.authorization = `Basic ${Buffer.from(`${username ?? ''}:${password ?? ''}`).toString('base64')}`;
  const pairs = Object.entries(cookies).map(([name, value]) => `${name}=${value}`);
  if (pairs.length > 0) all.cookie = [all.cookie ?? [], ...pairs].flat().join('; ');
  return all;
}
