import { originOf } from '../../../common/index.js';
import type { Sites } from '../../frontier/plan/Sites.js';
import type { Credentials } from '../Credentials.js';
import type { FetchError } from '../FetchError.js';
import type { Sources } from '../Sources.js';
import { FormSession } from './FormSession.js';
import type { SignIn } from './SignIn.js';

/** By the settings that hold the logins, so that a scheduled refresh does not try a wrong password again. */
const earlierSessions = new WeakMap<object, Map<string, FormSession>>();

/** The sessions of one run, one for each site that has a sign-in form. */
export class FormSessions {
  private readonly byOrigin = new Map<string, FormSession>();

  /** `signInFor` gives the way to sign in for the page listed under a URL. */
  constructor(
    private readonly sites: Sites,
    private readonly sources: Sources,
    private readonly credentials: Credentials,
    private readonly signInFor: (listedUrl: string) => SignIn,
    siteSettings: object,
  ) {
    for (const [origin, session] of earlierSessions.get(siteSettings) ?? [])
      if (session.wasRefused) this.byOrigin.set(origin, session);
    if (sites.hasLogins) earlierSessions.set(siteSettings, this.byOrigin);
  }

  get failures(): [origin: string, failure: FetchError][] {
    return [...this.byOrigin].flatMap(([origin, { failure }]) => (failure ? [[origin, failure]] : []));
  }

  /** Undefined where the page listed under the URL needs no form. */
  of(listedUrl: string): FormSession | undefined {
    if (!this.sources.hasLogin(listedUrl)) return undefined;
    const origin = originOf(this.sources.of(listedUrl).url);
    const form = this.sites.login(origin)?.form;
    if (form && !this.byOrigin.has(origin))
      this.byOrigin.set(origin, new FormSession({ origin, form }, this.signInFor(listedUrl), this.credentials));
    return this.byOrigin.get(origin);
  }
}
