import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { BrowserContext, CDPSession, Page, WebSocketRoute } from 'playwright-core';
import { FetchError } from '../FetchError.js';
import type { BrowserRequest, Gateway } from './Gateway.js';
import { PageActivity } from './PageActivity.js';
import { inspectPage, serialisePage } from './pageScripts.js';
import { relay } from './relay.js';

const LOOK_EVERY_MS = 20;
/** How long a page that is still empty may do nothing that can be seen. */
const PATIENCE_MS = 5000;
/** A page that never comes to rest is taken as it is after this long. */
const RESTLESS_MS = 10_000;
const MAX_REQUESTS = 500;
const MAX_SOCKETS = 10;
/** All else, such as pictures, media, fonts, beacons and event streams, is refused. */
const KINDS: Record<string, BrowserRequest['kind'] | undefined> = {
  Document: 'document',
  Script: 'script',
  Stylesheet: 'stylesheet',
  XHR: 'data',
  Fetch: 'data',
  Preflight: 'data',
  Other: 'data',
};
const UNWANTED_FILE = /\.(?:ico|png|jpe?g|gif|webp|avif|woff2?|ttf|otf|mp[34]|webm)(?:\?|$)/i;
/** The crawler's own requests have their own. */
const TRANSPORT_HEADER =
  /^(?:host|connection|content-length|accept-encoding|user-agent|upgrade.*|proxy-.*|sec-ch-.*|if-.*)$/;

interface PausedRequest {
  requestId: string;
  frameId: string;
  resourceType: string;
  request: {
    url: string;
    urlFragment?: string;
    method: string;
    headers: Record<string, string>;
    postDataEntries?: { bytes?: string }[];
  };
}

/** What a tab is used for at the moment. */
interface Use {
  gateway: Gateway;
  ended: AbortController;
  activity: PageActivity;
  requests: number;
  sockets: number;
}

/** One tab, which shows one page after another. It hands each request to the gateway of its current use. */
export class Tab {
  private use?: Use;
  private fail: (error: Error) => void = () => {};

  private constructor(
    readonly page: Page,
    private readonly session: CDPSession,
    private readonly mainFrameId: string,
  ) {}

  static async open(context: BrowserContext): Promise<Tab> {
    const page = await context.newPage();
    const session = await context.newCDPSession(page);
    const tab = new Tab(page, session, (await session.send('Page.getFrameTree')).frameTree.frame.id);
    page.on('crash', () => tab.fail(new FetchError('rendering failed: the page crashed its tab', 'final')));
    page.on('popup', (popup) => void popup.close().catch(() => {}));
    // Playwright's own routing would let the target of a redirect pass unseen.
    session.on('Fetch.requestPaused', (paused) => void tab.answer(paused).catch(() => {}));
    await session.send('Fetch.enable');
    await page.routeWebSocket(/./, (route) => tab.connect(route).catch(() => route.close().catch(() => {})));
    return tab;
  }

  /** Throws FetchError if the tab crashes, or takes longer than `limitMs` apart from waiting for the crawler. */
  async run<Result>(gateway: Gateway, limitMs: number, work: () => Promise<Result>): Promise<Result> {
    const use = {
      gateway,
      ended: new AbortController(),
      activity: new PageActivity(this.page),
      requests: 0,
      sockets: 0,
    };
    setMaxListeners(0, use.ended.signal);
    this.use = use;
    const failed = new Promise<never>((_, reject) => (this.fail = reject));
    const watchdog = setInterval(() => {
      if (use.activity.ownMs > limitMs)
        this.fail(new FetchError(`rendering failed: its scripts had not finished after ${limitMs / 1000} s`, 'final'));
    }, 100);
    try {
      return await Promise.race([work(), failed]);
    } finally {
      clearInterval(watchdog);
      this.use = undefined;
      use.activity.stop();
      use.ended.abort();
    }
  }

  async open(url: string): Promise<void> {
    const { errorText } = await this.session.send('Page.navigate', { url });
    if (errorText) throw this.use?.activity.lastFailure ?? new FetchError(`rendering failed: ${errorText}`, 'final');
  }

  /** Ends the scripts of the last page. It also makes the next one load anew, if only its route differs. */
  async clear(): Promise<void> {
    await this.page.goto('about:blank', { waitUntil: 'commit', timeout: PATIENCE_MS });
  }

  /** Waits until the page has its content, or what `isReady` looks for, and has come to rest. */
  async settle(isReady?: () => Promise<boolean>, isPointless = (): boolean => false): Promise<void> {
    const { activity, ended } = this.use as Use;
    const startMs = activity.ownMs;
    for (
      let last = '', lastChangeMs = startMs;
      !isPointless();
      await sleep(LOOK_EVERY_MS, undefined, { signal: ended.signal })
    ) {
      const eventsBefore = activity.events;
      // Looking fails while the tab goes from one document to the next.
      const state = await this.page
        .evaluate(inspectPage)
        .catch((error: Error) => (this.page.isClosed() ? Promise.reject(error) : undefined));
      if (!state) continue;
      const isWaiting = isReady ? !(await isReady().catch(() => false)) : state.isWaiting;
      const current = `${state.signature} ${activity.events}`;
      const hasChanged = current !== last || activity.events !== eventsBefore;
      const isLoading = activity.isLoading(isWaiting || isReady !== undefined);
      if (hasChanged || isLoading) [last, lastChangeMs] = [current, activity.ownMs];
      const isAtRest =
        !hasChanged &&
        !isLoading &&
        (isWaiting ? activity.ownMs - lastChangeMs > PATIENCE_MS : !state.hasTimer && !activity.awaitsSocket);
      if (isAtRest || (activity.ownMs - startMs > RESTLESS_MS && !(isWaiting && isLoading))) return;
    }
  }

  html(url: string, limit: number): Promise<string | null> {
    return this.page.evaluate(serialisePage, { url, limit });
  }

  private async answer({ requestId, frameId, resourceType, request }: PausedRequest): Promise<void> {
    const { use, session } = this;
    const { url, method, postDataEntries } = request;
    const kind = KINDS[resourceType];
    const isNavigation = kind === 'document' && frameId === this.mainFrameId;
    // A frame is a page of its own, which the crawler finds as a link.
    const isWanted = kind && (kind === 'document' ? isNavigation : !UNWANTED_FILE.test(url)) && /^https?:/.test(url);
    const headers = Object.entries(request.headers).map(([name, value]) => [name.toLowerCase(), value] as const);
    const answer =
      use && isWanted && ++use.requests <= MAX_REQUESTS
        ? await use.activity.during(url + (postDataEntries?.[0]?.bytes ?? ''), (onSent) =>
            use.gateway.request(
              {
                url,
                fragment: request.urlFragment,
                method,
                kind,
                isNavigation,
                onSent,
                headers: Object.fromEntries(headers.filter(([name]) => !TRANSPORT_HEADER.test(name))),
                body:
                  postDataEntries &&
                  Buffer.concat(postDataEntries.map(({ bytes = '' }) => Buffer.from(bytes, 'base64'))),
              },
              use.ended.signal,
            ),
          )
        : undefined;
    // A navigation that is aborted leaves the page as it is.
    const refuse = (): Promise<unknown> => session.send('Fetch.failRequest', { requestId, errorReason: 'Aborted' });
    if (!answer) return void (await refuse());
    const body = Buffer.from(answer.body.buffer, answer.body.byteOffset, answer.body.length).toString('base64');
    await session
      .send('Fetch.fulfillRequest', {
        requestId,
        responseCode: answer.status,
        responsePhrase: 'OK',
        responseHeaders: answer.headers,
        body,
      })
      .catch(refuse);
  }

  private async connect(route: WebSocketRoute): Promise<void> {
    const { use } = this;
    const opened =
      use && ++use.sockets <= MAX_SOCKETS
        ? await use.activity.during(route.url(), async () => use.gateway.openSocket?.(route.url(), route.protocols()))
        : undefined;
    if (!use || !opened || use.ended.signal.aborted) {
      opened?.socket.close();
      return route.close();
    }
    relay(route, opened, () => use.activity.heard());
    use.ended.signal.addEventListener('abort', () => opened.socket.close());
  }
}
