import type { BrowserAnswer, BrowserRequest } from '../../fetch/browser/Gateway.js';

const MAX_BYTES = 64 << 20;
const ENTRY_BYTES = 1000;
/** They differ from page to page, and seldom change the answer. One that does says so in Vary. */
const INCIDENTAL_HEADER = /^(?:referer|cookie|sec-.*)$/;

/** Keeps scripts, style sheets and static data for one run, so that a site is not asked for them with every page. */
export class ResourceCache {
  private readonly entries = new Map<string, { answer: Promise<BrowserAnswer | undefined>; bytes: number }>();
  private bytes = 0;

  /** `scope` keeps apart what was fetched with different rights. */
  async get(scope: string, request: BrowserRequest, fetch: () => Promise<BrowserAnswer>): Promise<BrowserAnswer> {
    const headers = Object.entries(request.headers).filter(([name]) => !INCIDENTAL_HEADER.test(name));
    const key = JSON.stringify([scope, request.url, headers]);
    const known = this.entries.get(key);
    if (known) {
      // The first in the map is the one that has gone unused the longest.
      this.entries.delete(key);
      this.entries.set(key, known);
      return (await known.answer) ?? fetch();
    }
    const fetching = fetch();
    const kept = (answer: BrowserAnswer): BrowserAnswer | undefined => {
      if (!isReusable(request, answer) || this.entries.get(key) !== entry) return undefined;
      this.bytes += entry.bytes = answer.body.length + ENTRY_BYTES;
      for (const oldest of this.entries.keys())
        if (this.bytes > MAX_BYTES) this.remove(oldest);
        else break;
      return { ...answer, headers: answer.headers.filter(({ name }) => name !== 'set-cookie') };
    };
    const entry = { answer: fetching.then(kept, () => undefined), bytes: 0 };
    this.entries.set(key, entry);
    if (!(await entry.answer) && this.entries.get(key) === entry) this.remove(key);
    return fetching;
  }

  private remove(key: string): void {
    this.bytes -= this.entries.get(key)?.bytes ?? 0;
    this.entries.delete(key);
  }
}

function isReusable({ kind }: BrowserRequest, { status, headers }: BrowserAnswer): boolean {
  const header = (wanted: string): string =>
    headers.flatMap(({ name, value }) => (name === wanted ? value : [])).join();
  if (/no-store/i.test(header('cache-control')) || /cookie|referer|\*/i.test(header('vary'))) return false;
  // A sign-in page may stand in the place of a script.
  if (kind !== 'data') return status === 404 || (status === 200 && !/html/i.test(header('content-type')));
  const isStatic = header('last-modified') !== '' || /max-age=[1-9]/i.test(header('cache-control'));
  return status === 200 && isStatic && !/no-cache/i.test(header('cache-control'));
}
