import { createHmac, timingSafeEqual } from 'node:crypto';

export type Role = 'reader' | 'operator';

/** What a browser keeps in place of the token, so that the token itself is stored nowhere. */
export function passFor(token: string): string {
  return createHmac('sha256', token).update('dowser pass').digest('base64url');
}

/** Tells whose a token is, in a time that gives nothing away. */
export class Tokens {
  private readonly passes: { role: Role; pass: Buffer }[] = [];

  constructor(tokens: Record<Role, string | undefined>) {
    for (const role of ['operator', 'reader'] as const) {
      const token = tokens[role];
      if (token) this.passes.push({ role, pass: Buffer.from(passFor(token)) });
    }
  }

  roleOfToken(token: string): Role | undefined {
    return this.roleOfPass(passFor(token));
  }

  roleOfPass(text: string): Role | undefined {
    const given = Buffer.from(text);
    return this.passes.find(({ pass }) => pass.length === given.length && timingSafeEqual(pass, given))?.role;
  }
}
