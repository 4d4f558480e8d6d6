import type { Cookie, CookieJar } from 'tough-cookie';
import { loadLate } from '../../common/index.js';

const MAX_COOKIES = 200;
const MAX_COOKIE_LENGTH = 4096;

/** The cookies of one site, in memory. A site that sets too many starts afresh. */
export class CookieStore {
  private jar?: CookieJar;
  private readonly names = new Set<string>();

  cookiesFor(url: string): Cookie[] {
    return this.jar?.getCookiesSync(url) ?? [];
  }

  keep(url: string, setCookies: readonly string[]): void {
    for (const setCookie of setCookies.filter(({ length }) => length <= MAX_COOKIE_LENGTH)) {
      if (!this.jar || this.names.size >= MAX_COOKIES) {
        this.jar = new (loadLate<typeof import('tough-cookie')>('tough-cookie').CookieJar)(undefined, {
          looseMode: true,
        });
        this.names.clear();
      }
      const cookie = this.jar.setCookieSync(setCookie, url, { ignoreError: true });
      if (cookie) this.names.add(`${cookie.domain} ${cookie.path} ${cookie.key}`);
    }
  }
}
