import { cleanPageUrl, hostOf, originOf, toListedUrl, withoutRoute } from '../../../common/index.js';
import {
  answerOf,
  type BrowserAnswer,
  type BrowserRequest,
  type Gateway,
  type OpenedSocket,
} from '../../fetch/browser/Gateway.js';
import type { Credentials } from '../../fetch/Credentials.js';
import type { Downloader } from '../../fetch/Downloader.js';
import { asFetchError, FetchError } from '../../fetch/FetchError.js';
import type { Source, Sources } from '../../fetch/Sources.js';
import type { ScopeRules } from '../../frontier/scope/ScopeRules.js';
import { registrableDomain } from '../../frontier/urls/hosts.js';
import { actionIn, signsOut } from '../../frontier/urls/actionAddresses.js';
import { isSignInAddress } from '../../frontier/urls/signInAddresses.js';
import type { PageGetter } from '../request/PageGetter.js';
import { changesSomething } from './changesSomething.js';
import type { ResourceCache } from './ResourceCache.js';

const MAX_RESOURCE_BYTES = 50 << 20;
/** A page may set a cookie and load itself again. */
const MAX_RELOADS = 2;
const NO_FORMS = { name: 'content-security-policy', value: "form-action 'none'; object-src 'none'" };
const FOLDER_TYPES: Record<string, string | undefined> = { script: 'text/javascript', stylesheet: 'text/css' };

export interface RequestParts {
  sources: Sources;
  getter: Pick<PageGetter, 'blockage'>;
  downloader: Downloader;
  credentials: Credentials;
  cache: ResourceCache;
  rules(): ScopeRules;
  /** Throws FetchError if the host has a private address. */
  requirePublic(host: string): Promise<unknown>;
}

/** What kept a page from getting something. `fault`: it may pass. `denial`: the site wants a login for it. */
export interface Trouble {
  kind: 'refusal' | 'fault' | 'foreign fault' | 'denial';
  detail: string;
}

/** Makes the requests of one page that is being rendered, with no more rights than the crawler has for that page. */
export class PageRequests implements Gateway {
  /** Where a script has sent the tab. */
  redirect?: string;
  readonly troubles: Trouble[] = [];
  readonly loginOrigin?: string;
  private readonly origin: string;
  private readonly asked = new Set<string>();
  private loads = 0;

  /** `shell` is the page as the crawler has already fetched it. */
  constructor(
    private readonly parts: RequestParts,
    listedUrl: string,
    private readonly source: Source,
    private readonly shell: { body: Uint8Array; contentType: string },
  ) {
    this.origin = originOf(source.url);
    this.loginOrigin = parts.sources.hasLogin(listedUrl) ? this.origin : undefined;
  }

  async request(request: BrowserRequest, signal: AbortSignal): Promise<BrowserAnswer | undefined> {
    if (request.isNavigation) return this.navigate(request, signal);
    const { url, method, kind } = request;
    const note = (trouble: Trouble['kind'], why: string): undefined =>
      void (
        kind !== 'stylesheet' &&
        this.troubles.push({ kind: trouble, detail: `${url.split('?', 1)[0].slice(0, 200)}: ${why}` })
      );
    const isOwn = originOf(url) === this.origin;
    // Another site's script, or a report to it, is seldom what brings the content.
    const fault = isOwn || (kind === 'data' && method === 'GET') ? 'fault' : 'foreign fault';
    try {
      const objection = this.objection(request);
      if (objection !== undefined) return note('refusal', objection);
      const fetch = (): Promise<BrowserAnswer> => this.fetch(request, signal);
      // A page that asks twice is waiting for a change.
      const isFirst = !this.asked.has(url) && method === 'GET';
      this.asked.add(url);
      const answer = await (isFirst ? this.parts.cache.get(this.origin, request, fetch) : fetch());
      const location = answer.headers.find(({ name }) => name === 'location')?.value ?? '';
      if (this.getsLogin(url) && (answer.status === 401 || isSignInAddress(location)))
        note('denial', `HTTP ${answer.status}`);
      else if (answer.status >= 500 || answer.status === 429) note(fault, `HTTP ${answer.status}`);
      else if (answer.status >= 400) note('refusal', `HTTP ${answer.status}`);
      return answer;
    } catch (thrown) {
      const error = asFetchError(thrown as Error);
      const mayPass =
        error instanceof FetchError && (error.kind !== 'final' || (isOwn && !/robots\.txt says/.test(error.message)));
      return note(mayPass ? fault : 'refusal', error.message);
    }
  }

  /** What a page says over a socket cannot be judged, so with a login it only listens. */
  async openSocket(address: string, protocols: string[]): Promise<OpenedSocket | undefined> {
    const url = address.replace(/^ws/, 'http');
    const source = await this.sourceOf(url);
    if (source.isFolder || this.leaksLogin(url)) return undefined;
    const socket = await this.parts.downloader.openSocket(
      {
        url,
        gateHost: hostOf(url),
        headers: { origin: this.origin },
        mayBePrivate: this.parts.sources.mayBePrivate(hostOf(url)),
        identity: this.getsLogin(url) ? undefined : 'anonymous',
      },
      protocols,
    );
    return { socket, maySend: this.loginOrigin === undefined };
  }

  private async navigate(request: BrowserRequest, signal: AbortSignal): Promise<BrowserAnswer | undefined> {
    const { source, shell } = this;
    if (this.loads++ === 0) {
      const cookies = this.parts.credentials
        .cookiesForScripts(source.url)
        .map((value) => ({ name: 'set-cookie', value }));
      return {
        status: 200,
        body: shell.body,
        headers: [{ name: 'content-type', value: shell.contentType }, NO_FORMS, ...cookies],
      };
    }
    if (request.method !== 'GET' || this.leaksLogin(request.url)) return undefined;
    if (request.url !== withoutRoute(source.url)) {
      this.redirect ??= toListedUrl(cleanPageUrl(new URL(request.url + (request.fragment ?? ''))), source.mirror);
      return undefined;
    }
    const answer = this.loads <= 1 + MAX_RELOADS ? await this.fetch(request, signal) : undefined;
    return answer && { ...answer, headers: [...answer.headers, NO_FORMS] };
  }

  private objection(request: BrowserRequest): string | undefined {
    const { url, method, body, kind } = request;
    if (!['GET', 'HEAD', 'OPTIONS', 'POST'].includes(method)) return `a crawler sends no ${method}`;
    const excluded = kind === 'data' ? this.parts.rules().excluded(toListedUrl(url, this.source.mirror)) : undefined;
    if (excluded || this.loginOrigin === undefined) return excluded?.detail;
    if (
      this.leaksLogin(
        url,
        `${Object.entries(request.headers)
          .filter(([name]) => name !== 'cookie')
          .join()} ${Buffer.from(body ?? []).toString()}`,
      )
    )
      return 'it would carry the login to another origin';
    const isAsset = kind !== 'data' && /\.(?:m?js|css)(?:\?|$)/.test(url);
    const acts = changesSomething(request) || (!isAsset && (signsOut(url) || actionIn(url) !== undefined));
    return acts ? 'it might change something, and the crawler has a login' : undefined;
  }

  private leaksLogin(url: string, content = ''): boolean {
    if (this.loginOrigin === undefined || this.getsLogin(url)) return false;
    const secrets = this.parts.credentials.secretsFor(this.source.url) ?? [];
    return secrets.some((secret) => `${url} ${content}`.includes(secret) || url.includes(encodeURIComponent(secret)));
  }

  /** No page can use the login of another site. An application and its API on one domain, each with a login, are one site. */
  private getsLogin(url: string): boolean {
    if (this.loginOrigin === undefined) return false;
    const [host, ownHost] = [url, this.source.url].map((each) => new URL(each).hostname);
    const isSibling = host !== ownHost && registrableDomain(host) === registrableDomain(ownHost);
    return originOf(url) === this.origin || (isSibling && this.parts.sources.hasLogin(url));
  }

  private async fetch(request: BrowserRequest, signal: AbortSignal): Promise<BrowserAnswer> {
    const { url, method, body, onSent } = request;
    const source = await this.sourceOf(url);
    // A browser gives the cookies of a host to all its ports and schemes.
    const { cookie, ...plain } = request.headers;
    const headers = cookie && (this.loginOrigin === undefined || this.getsLogin(url)) ? { ...plain, cookie } : plain;
    const identity = this.getsLogin(url) ? undefined : 'anonymous';
    const response = await source.get(source.url, {
      method,
      body,
      headers,
      identity,
      signal,
      onSent,
      bodyLimit: () => MAX_RESOURCE_BYTES,
    });
    const type = source.isFolder ? FOLDER_TYPES[request.kind] : undefined;
    return answerOf(
      type ? { ...response, headers: { ...response.headers, 'content-type': type } } : response,
      MAX_RESOURCE_BYTES,
    );
  }

  /** Throws FetchError if the crawler may not ask for the URL. */
  private async sourceOf(url: string): Promise<Source> {
    const { sources, getter } = this.parts;
    const listedUrl = toListedUrl(url, this.source.mirror);
    const source = sources.of(listedUrl);
    const [host, ownHost] = [hostOf(source.url), hostOf(this.source.url)];
    if (source.isFolder ? !this.source.isFolder : this.parts.rules().seeds.isOnlyMirrored(host))
      throw new FetchError('it lies outside the folder or staging server of the page', 'final');
    // A page from somewhere on the web must not read the user's own sites, which may be private ones.
    if (!source.isFolder && !this.source.isFolder && sources.mayBePrivate(host) && !sources.mayBePrivate(ownHost))
      await this.parts.requirePublic(host);
    const blocked = await getter.blockage(listedUrl, source);
    if (blocked) throw new FetchError(blocked.verdict.detail, 'final');
    return source;
  }
}
