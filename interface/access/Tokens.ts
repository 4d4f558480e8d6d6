import { createHmac, timingSafeEqual } from 'node:crypto';

export type Role = 'reader' | 'operator';

/** What a browser keeps in place of the token, so that the token itself is stored nowhere. */
export function sessionKeyFor(token: string): string {
  return createHmac('sha256', token).update('dowser pass').digest('base64url');
}

/** What this server's own forms carry. Another site cannot work it out, since it cannot read the cookie. */
export function csrfTokenFor(sessionKey: string): string {
  return createHmac('sha256', sessionKey).update('dowser form').digest('base64url');
}

/** Takes a time that does not tell how much of the secret was right. */
export function isSameSecret(given: string, secret: string): boolean {
  const [a, b] = [Buffer.from(given), Buffer.from(secret)];
  return a.length === b.length && timingSafeEqual(a, b);
}

/** Tells whose a token is. */
export class Tokens {
  private readonly sessions: { role: Role; key: string }[] = [];

  constructor(tokens: Record<Role, string | undefined>) {
    for (const role of ['operator', 'reader'] as const) {
      const token = tokens[role];
      if (token) this.sessions.push({ role, key: sessionKeyFor(token) });
    }
  }

  get isEmpty(): boolean {
    return this.sessions.length === 0;
  }

  roleOfToken(token: string): Role | undefined {
    return this.roleOfSession(sessionKeyFor(token));
  }

  roleOfSession(given: string): Role | undefined {
    return this.sessions.find(({ key }) => isSameSecret(given, key))?.role;
  }
}
