import QuickLRU from 'quick-lru';
import type { CookieJar } from 'tough-cookie';
import { hostOf, loadLate, type Login, originOf } from '../../common/index.js';
import type { Sites } from '../frontier/plan/Sites.js';
import { registrableDomain } from '../frontier/urls/hosts.js';

const MAX_JARS = 10_000;
const MAX_COOKIES = 200;
const MAX_COOKIE_LENGTH = 4096;
/** Shorter values are too likely to be ordinary words of a page. */
const MIN_SECRET_LENGTH = 8;
const SECRET_HEADER = /auth|token|key|secret|cookie|pass/i;
/** By its name, or by a value too long to be a preference. */
const SECRET_COOKIE = /^(?:[^=]*(?:sess|sid|auth|token|key|secret|pass)[^=]*=|[^=]*=(?=.{16}))(.*)$/i;

interface Jar {
  cookies: CookieJar;
  names: Set<string>;
}

/** Logins, and the cookies that sites set during one run. Neither is ever stored. */
export class Credentials {
  private readonly jars = new QuickLRU<string, Jar>({ maxSize: MAX_JARS });

  constructor(private readonly sites: Sites) {}

  /** With names in lower case. */
  headersFor(url: string): Record<string, string> {
    const login = this.sites.login(originOf(url));
    const headers = login ? loginHeaders(login) : {};
    const set = this.jars.size > 0 ? (this.jars.get(this.jarName(url))?.cookies.getCookiesSync(url) ?? []) : [];
    // A session cookie that the site has renewed takes the place of the given one.
    const given =
      headers.cookie?.split(/;\s*/).filter((pair) => !set.some(({ key }) => pair.startsWith(`${key}=`))) ?? [];
    if (set.length > 0) headers.cookie = [...given, ...set.map((cookie) => cookie.cookieString())].join('; ');
    return headers;
  }

  keepCookies(url: string, setCookies: readonly string[]): void {
    for (const setCookie of setCookies.filter(({ length }) => length <= MAX_COOKIE_LENGTH)) {
      const jarName = this.jarName(url);
      let jar = this.jars.get(jarName);
      if (!jar || jar.names.size >= MAX_COOKIES) {
        this.jars.set(jarName, (jar = { cookies: newCookieJar(), names: new Set() }));
      }
      const cookie = jar.cookies.setCookieSync(setCookie, url, { ignoreError: true });
      if (cookie) jar.names.add(`${cookie.domain} ${cookie.path} ${cookie.key}`);
    }
  }

  /** What a page from this URL must not be stored with; undefined where there is no login. */
  secretsFor(url: string): string[] | undefined {
    const login = this.sites.login(originOf(url));
    if (!login) return undefined;
    const values = Object.entries(loginHeaders(login)).flatMap(([name, value]) => {
      if (name === 'cookie') return value.split(/;\s*/).flatMap((pair) => SECRET_COOKIE.exec(pair)?.[1] ?? []);
      return SECRET_HEADER.test(name) ? [value.replace(/^\w+ +/, '')] : [];
    });
    return [...values, login.password ?? ''].filter(({ length }) => length >= MIN_SECRET_LENGTH);
  }

  /** What a site with a login sets stays with that origin, whatever domain the cookie claims. */
  private jarName(url: string): string {
    return this.sites.login(originOf(url)) ? originOf(url) : registrableDomain(hostOf(url));
  }
}

function newCookieJar(): CookieJar {
  const library = loadLate<typeof import('tough-cookie')>('tough-cookie');
  return new library.CookieJar(undefined, { looseMode: true });
}

function loginHeaders({ username, password, headers = {}, cookies = {} }: Login): Record<string, string> {
  const all = Object.fromEntries(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (username || password)
    all.authorization = `Basic ${Buffer.from(`${username ?? ''}:${password ?? ''}`).toString('base64')}`;
  const pairs = Object.entries(cookies).map(([name, value]) => `${name}=${value}`);
  if (pairs.length > 0) all.cookie = [all.cookie ?? [], ...pairs].flat().join('; ');
  return all;
}
