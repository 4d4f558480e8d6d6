import type { Context } from 'koa';

/** Lets scripts on the owner's sites read the API. Cookies are never allowed, so they see only what is public. */
export class CrossOrigin {
  constructor(private readonly origins: readonly string[]) {}

  allow(http: Context): void {
    if (this.origins.length === 0) return;
    http.vary('Origin');
    const allowed = this.origins.find((origin) => origin === '*' || origin === http.get('origin'));
    if (allowed) http.set('Access-Control-Allow-Origin', allowed);
  }

  answerPreflight(http: Context): void {
    this.allow(http);
    http.set({ 'Access-Control-Allow-Headers': 'Authorization', 'Access-Control-Max-Age': '600' });
    http.status = 204;
  }
}
