import type { Login } from '../../../common/index.js';
import type { CookieStore } from '../CookieStore.js';
import { FetchError } from '../FetchError.js';

export const SIGN_IN_FAILED = 'sign-in failed';

/** One try at a site's sign-in form. */
export interface SignInTask {
  /** The site that it opens. */
  origin: string;
  form: NonNullable<Login['form']>;
  /** Empty at first. It becomes the site's session. */
  cookies: CookieStore;
  /** Those of other origins on the way. They are dropped, so that no other site is crawled as signed in. */
  foreignCookies: CookieStore;
  /** Collects the values that went into password fields. */
  passwords: string[];
  /** Set just before the first of the fields leaves. From then on, a failure may have counted against the account. */
  wasSubmitted?: boolean;
}

/** Throws FetchError if it fails. */
export type SignIn = (task: SignInTask) => Promise<void>;

/** The fields go to the site, and to the origin at which the user named the form. */
export const mayReceiveLogin = ({ origin, form }: SignInTask, url: string): boolean =>
  [origin, new URL(form.url).origin].includes(new URL(url).origin);

/** A form on another origin often works only for a visitor whom the site has sent there. */
export const startingPoints = ({ origin, form }: SignInTask): string[] =>
  new URL(form.url).origin === origin ? [form.url] : [`${origin}/`, form.url];

/** A query may hold a session id or a ticket. */
export const shownAddress = (url: string): string => url.split(/[?;#]/, 1)[0];

export const refused = (why: string): FetchError =>
  new FetchError(`the site did not take the name or password (${why})`, 'final');

export const foreignForm = (url: string): FetchError =>
  new FetchError(
    `the login would go to ${new URL(url).origin}, which is another origin; if you trust it, name its form as login.form.url`,
    'final',
  );

export const missingFields = (url: string, missing: string[], found: string[]): FetchError =>
  new FetchError(
    found.length === 0
      ? `${shownAddress(url)} shows no form; if it needs JavaScript, set "render" for the site`
      : `the form at ${shownAddress(url)} has no field ${missing.join(', ')}; it has ${found.slice(0, 10).join(', ').slice(0, 300)}`,
    'final',
  );

const COMPLAINT =
  /\b(?:(?:incorrect|invalid|wrong|bad) (?:user|password|credentials|login|e-?mail|name)|(?:password|credentials)\b.{0,30}\b(?:incorrect|invalid|wrong)|(?:log ?in|sign[ -]?in|authentication) (?:has )?failed|account (?:is |has been )?locked|falsches passwort|mot de passe incorrect|contraseña incorrecta)/i;
const MAX_COMPLAINT_LENGTH = 1500;

/** Whether the page that a sign-in led to says that it failed, though it shows no form. */
export const complains = (url: string, text: string): boolean =>
  /[?&](?:\w*(?:error|fail)\w*(?:=(?!0|false|&|$)|&|$)|\w+=(?:failed|invalid)\b)/i.test(url) ||
  (text.length < MAX_COMPLAINT_LENGTH && COMPLAINT.test(text));
