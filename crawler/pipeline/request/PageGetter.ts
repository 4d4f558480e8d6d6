import { EXTRACTORS, hostOf, originOf, toSourceUrl } from '../../../common/index.js';
import type { Credentials } from '../../fetch/Credentials.js';
import { type FetchResponse, headerValue, headerValues, isSuccess, type ResponseHead } from '../../fetch/Fetcher.js';
import type { Source, Sources } from '../../fetch/Sources.js';
import { parseContentType } from '../parse/contentType.js';
import { type ParseJob, type ParseLimits, type Rejection, rejection } from '../parse/parseResult.js';
import { mayBeFeed } from '../parse/parseFeed.js';
import { readResponse, type Redirect } from '../parse/readResponse.js';
import { declaredBy, sizeLimit } from '../parse/wantedTypes.js';
import { jobFromHeaders } from '../parse/parseJob.js';
import type { Sites } from '../../frontier/plan/Sites.js';
import type { RobotsCache } from '../../fetch/robots/RobotsCache.js';
import type { RobotsRules } from '../../fetch/robots/RobotsRules.js';
import { isPrivate, type StoredPage } from '../../state/UrlState.js';

export interface PageRequest {
  /** The clean URL that the page is listed under. */
  url: string;
  /** The URL as a redirect spelled it, with the session id that the server may insist on. */
  exactUrl?: string;
  expects: ParseJob['expects'];
  /** Makes the request conditional. */
  stored?: StoredPage;
  /** Only a redirect is of interest. */
  skipsBody?: boolean;
}

export type Answer = { kind: 'body'; job: ParseJob } | Redirect | { kind: 'unchanged' } | Rejection;

/** Hears of a site's robots.txt, or with no rules of a site whose robots.txt is ignored. */
export type SiteListener = (url: string, source: Source, rules?: RobotsRules) => void;

/** Asks for one URL, if robots.txt allows it, and says what the answer means. Throws FetchError if there is none. */
export class PageGetter {
  constructor(
    private readonly sources: Sources,
    private readonly robots: RobotsCache,
    private readonly sites: Sites,
    private readonly credentials: Credentials,
    private readonly limits: ParseLimits,
    private readonly onSite: SiteListener,
  ) {}

  async get(request: PageRequest): Promise<Answer> {
    const listed = this.sources.of(request.url);
    const source =
      request.exactUrl === undefined ? listed : { ...listed, url: toSourceUrl(request.exactUrl, listed.mirror) };
    const blocked = this.turnedOff(request.stored) ?? (await this.blockage(request.url, source));
    if (blocked) return blocked;
    const secrets = source.isFolder ? undefined : this.credentials.secretsFor(source.url);
    // A 304 would not tell that a public page has turned private, or the reverse.
    const hasSameAccess = request.stored !== undefined && isPrivate(request.stored) === (secrets !== undefined);
    const headers = conditionalHeaders(hasSameAccess ? request.stored : undefined);
    const response = await source.get(source.url, { headers, bodyLimit: (head) => this.bodyLimit(head, request) });
    if (response.status === 304 && Object.keys(headers).length > 0) {
      const robotsTags = headerValues(response, 'x-robots-tag').join().slice(0, 200);
      return robotsTags === '' || robotsTags === request.stored?.robotsTags
        ? { kind: 'unchanged' }
        : this.get({ ...request, stored: undefined });
    }
    const body = {
      bytes: response.body.length,
      limit: this.bodyLimit(response, request),
      isOverLimit: response.isOverLimit,
    };
    const answer = readResponse(response, body, source, secrets) ?? this.bodyOf(request, source, response, secrets);
    const isRefused = answer.kind === 'rejection' && answer.denial === 'refusal';
    return isRefused && (await this.robots.wasRefused(source)) ? { ...answer, denial: 'block' } : answer;
  }

  /** A document whose type is no longer wanted leaves at a refresh, as a page does that is no longer in scope. */
  private turnedOff(stored?: StoredPage): Rejection | undefined {
    const group = stored && EXTRACTORS.forPage(stored)?.group;
    return group && !this.limits.types.includes(group)
      ? rejection('out-of-scope', `--types no longer names ${group}`)
      : undefined;
  }

  /** Why robots.txt forbids a URL, if it does. */
  async blockage(url: string, source: Source): Promise<Rejection | undefined> {
    if (this.sites.ignoresRobots(hostOf(source.url)) || (source.mirror && this.sites.ignoresRobots(hostOf(url))))
      return void this.onSite(url, source);
    const rule = await this.robots.forbiddingRule(source, (rules) => this.onSite(url, source, rules));
    return (
      rule &&
      rejection(
        'blocked',
        `line ${rule.lineNumber} of ${originOf(source.url)}/robots.txt says "${rule.line.slice(0, 200)}"`,
      )
    );
  }

  private bodyLimit(head: ResponseHead, { url, expects, skipsBody }: PageRequest): number {
    if (!isSuccess(head) || skipsBody) return 0;
    const limit = sizeLimit(declaredBy(head, url), this.limits);
    const { essence } = parseContentType(headerValue(head, 'content-type'));
    if (
      expects === 'sitemap' ||
      (expects === 'either' && /^(?:text|application)\/(?:x-)?(?:xml|plain|gzip|octet-stream)$|^$/.test(essence))
    ) {
      return Math.max(this.limits.sitemapBytes, expects === 'either' ? limit : 0);
    }
    if (mayBeFeed(essence, url)) return limit || this.limits.pageBytes;
    return limit;
  }

  private bodyOf(request: PageRequest, source: Source, response: FetchResponse, secrets?: string[]): Answer {
    const job: ParseJob = {
      url: request.url,
      mirror: source.mirror,
      body: response.body,
      // The server that will publish the folder is unknown, and today's tools write UTF-8.
      defaultEncoding: source.isFolder ? 'UTF-8' : undefined,
      fetchedAt: Date.now(),
      secrets,
      expects: request.expects,
      limits: this.limits,
      ...jobFromHeaders(response),
    };
    return { kind: 'body', job };
  }
}

function conditionalHeaders(stored?: StoredPage): Record<string, string> {
  const headers: Record<string, string> = {};
  if (stored?.etag) headers['if-none-match'] = stored.etag;
  if (stored?.lastModified) headers['if-modified-since'] = stored.lastModified;
  return headers;
}
