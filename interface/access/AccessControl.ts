import type { Context } from 'koa';
import { requestedOrigin } from '../http/Addresses.js';
import { HttpError } from '../http/HttpError.js';
import type { Links } from '../http/Links.js';
import type { Parameters } from '../http/Parameters.js';
import type { Audience } from '../http/Servlet.js';
import type { Options } from '../config/options.js';
import { passFor, type Role, type Tokens } from './Tokens.js';

/** Decides who may see what. The visitor's address never counts, since a proxy looks like a local visitor. */
export class AccessControl {
  constructor(
    private readonly tokens: Tokens,
    private readonly policy: Pick<Options, 'requireToken' | 'publishPrivate'>,
  ) {}

  admit(http: Context, parameters: Parameters, audience: Audience): { seesPrivate: boolean } {
    if (audience === 'anyone') return { seesPrivate: false };
    const role = this.roleOf(http, parameters);
    if (audience === 'operator' && role !== 'operator')
      throw new HttpError(401, 'token_required', "Give the operator's token, or open the link that serve printed.");
    if (this.policy.requireToken && !role)
      throw new HttpError(401, 'token_required', 'This search is private. Its owner can give you a token.');
    if (role) http.set('Cache-Control', 'no-store');
    return { seesPrivate: role !== undefined || this.policy.publishPrivate };
  }

  /** Lax, so that a link from elsewhere opens signed in; no GET changes anything. */
  signIn(http: Context, token: string, links: Links): void {
    this.requireRole(token);
    const secure = links.origin.startsWith('https:') ? '; Secure' : '';
    const attributes = `Path=${links.to('') || '/'}; HttpOnly; SameSite=Lax${secure}`;
    http.set({ 'Set-Cookie': `${cookieName(http)}=${passFor(token)}; ${attributes}`, 'Cache-Control': 'no-store' });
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
    const token = /^Bearer +(\S+)$/i.exec(http.get('authorization'))?.[1] ?? parameters.text('token');
    if (token !== undefined) return this.requireRole(token);
    const pass = http.get('cookie') && http.cookies.get(cookieName(http));
    return pass ? this.tokens.roleOfPass(pass) : undefined;
  }

  private requireRole(token: string): Role {
    const role = this.tokens.roleOfToken(token);
    if (role) return role;
    throw new HttpError(401, 'wrong_token', 'That token is wrong. Unless one is set, it changes at each start.');
  }
}

/** Cookies ignore ports, and one machine may run several servers. */
function cookieName(http: Context): string {
  return `dowser${requestedOrigin(http)?.port ?? ''}`;
}
