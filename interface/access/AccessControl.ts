import type { Context } from 'koa';
import { requestedOrigin } from '../http/Addresses.js';
import { HttpError } from '../http/HttpError.js';
import type { Links } from '../http/Links.js';
import type { Parameters } from '../http/Parameters.js';
import type { Audience } from '../http/Servlet.js';
import type { Options } from '../config/options.js';
import { csrfTokenFor, isSameSecret, type Role, sessionKeyFor, type Tokens } from './Tokens.js';

/** A browser that is signed in. */
export interface Session {
  role: Role;
  /** Every form that changes something sends it back, in the field `csrf`. */
  csrfToken: string;
}

/** Decides who may see what. The visitor's address never counts, since a proxy looks like a local visitor. */
export class AccessControl {
  constructor(
    private readonly tokens: Tokens,
    private readonly policy: Pick<Options, 'requireToken' | 'publishPrivate'>,
  ) {}

  admit(http: Context, parameters: Parameters, audience: Audience): { seesPrivate: boolean } {
    if (audience === 'anyone') return { seesPrivate: false };
    const role = this.roleOf(http, parameters);
    if (audience === 'operator' && role === 'reader')
      throw new HttpError(
        401,
        'token_required',
        "That is the reader's token, which only searches. This needs the operator's token.",
      );
    if (audience === 'operator' && !role)
      throw new HttpError(401, 'token_required', "Give the operator's token, or open the link that serve printed.");
    if (this.policy.requireToken && !role)
      throw new HttpError(401, 'token_required', 'This search is private. Its owner can give you a token.');
    if (role) http.set('Cache-Control', 'no-store');
    return { seesPrivate: role !== undefined || this.policy.publishPrivate };
  }

  /** Unlike `admit`, it refuses nobody. */
  isOperator(http: Context, parameters: Parameters): boolean {
    const token = givenToken(http, parameters);
    return (token === undefined ? this.sessionOf(http)?.role : this.tokens.roleOfToken(token)) === 'operator';
  }

  /** False where no token is set, so that there is nothing to sign in with. */
  get offersSignIn(): boolean {
    return !this.tokens.isEmpty;
  }

  sessionOf(http: Context): Session | undefined {
    const key = http.get('cookie') && http.cookies.get(cookieName(http));
    const role = key && this.tokens.roleOfSession(key);
    return role ? { role, csrfToken: csrfTokenFor(key) } : undefined;
  }

  signIn(http: Context, token: string, links: Links): void {
    this.requireRole(token);
    setCookie(http, links, sessionKeyFor(token));
  }

  /** A form on another site sends no cookie, so a request without a session must not clear the one that may exist. */
  signOut(http: Context, form: URLSearchParams, links: Links): void {
    const session = this.sessionOf(http);
    if (!session) return;
    requireOwnForm(form, session);
    setCookie(http, links, '', 'Max-Age=0');
  }

  /** A browser adds its cookie to a request from any page, but no other site can know a token. */
  refuseForgery(http: Context, parameters: Parameters, form: URLSearchParams): void {
    if (givenToken(http, parameters) === undefined) requireOwnForm(form, this.sessionOf(http));
  }

  /** Moves the token of a link into a cookie, and sends the browser on without it. False if there is none to move. */
  signInFromLink(http: Context, parameters: Parameters, links: Links): boolean {
    const token = parameters.text('token');
    if (token === undefined || !http.get('accept').includes('text/html')) return false;
    this.signIn(http, token, links);
    const rest = new URLSearchParams(http.querystring);
    rest.delete('token');
    http.status = 303;
    http.redirect(links.to(http.path, Object.fromEntries(rest)));
    return true;
  }

  /** A wrong token is refused, where a cookie from before a restart only counts as none. */
  private roleOf(http: Context, parameters: Parameters): Role | undefined {
    const token = givenToken(http, parameters);
    if (token !== undefined) return this.requireRole(token);
    return this.sessionOf(http)?.role;
  }

  private requireRole(token: string): Role {
    const role = this.tokens.roleOfToken(token);
    if (role) return role;
    throw new HttpError(401, 'wrong_token', 'That token is wrong. Unless one is set, it changes at each start.');
  }
}

/** The Origin header cannot tell, since it is null under this server's referrer policy. */
function requireOwnForm(form: URLSearchParams, session: Session | undefined): void {
  if (session && isSameSecret(form.get('csrf') ?? '', session.csrfToken)) return;
  throw new HttpError(403, 'forged_request', 'That form is out of date, or from another site. Nothing was changed.');
}

function givenToken(http: Context, parameters: Parameters): string | undefined {
  return /^Bearer +(\S+)$/i.exec(http.get('authorization'))?.[1] ?? parameters.text('token');
}

/** Lax, so that a link from elsewhere opens signed in; no GET changes anything. */
function setCookie(http: Context, links: Links, value: string, ...more: string[]): void {
  const secure = links.origin.startsWith('https:') ? ['Secure'] : [];
  const attributes = [`Path=${links.to('') || '/'}`, 'HttpOnly', 'SameSite=Lax', ...secure, ...more];
  http.set({ 'Set-Cookie': `${cookieName(http)}=${value}; ${attributes.join('; ')}`, 'Cache-Control': 'no-store' });
}

/** Cookies ignore ports, and one machine may run several servers. */
function cookieName(http: Context): string {
  return `dowser${requestedOrigin(http)?.port ?? ''}`;
}
