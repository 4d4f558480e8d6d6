import { decodeDocument, type RenderMode } from '../../../common/index.js';
import type { Browser } from '../../fetch/browser/Browser.js';
import { decodeContent, describeSizeLimit } from '../../fetch/contentCoding.js';
import { FetchError } from '../../fetch/FetchError.js';
import type { PageFacts } from '../../state/UrlState.js';
import { type PageResult, type ParseJob, type ParseResult, rejection } from '../parse/parseResult.js';
import type { Parsers } from '../parse/ParserPool.js';
import { signInVerdict } from '../parse/signIn.js';
import { PageRequests, type RequestParts } from './PageRequests.js';
import { RenderPolicy } from './RenderPolicy.js';

const NOT_FOUND = /^(?:(?:error )?404\W*(?:(?:page )?not found\W*)?|(?:page )?not found\W*)$/i;

/** The render stage: runs the scripts of a page that needs them, and parses what they leave in its place. */
export class Renderer {
  private readonly policy = new RenderPolicy();

  constructor(
    private readonly browser: Browser,
    private readonly parsers: Parsers,
    private readonly parts: RequestParts,
  ) {}

  /** `plain` is what the job gave without scripts, and is the result if the page is not to be rendered. */
  async render(mode: RenderMode, job: ParseJob, plain: ParseResult, stored?: PageFacts): Promise<ParseResult> {
    if (plain.kind !== 'page' || !this.policy.wants(mode, job.url, plain, stored?.isRendered === true)) return plain;
    const source = this.parts.sources.of(job.url);
    const limit = job.limits.pageBytes;
    const type = /xhtml/i.test(job.contentType ?? '') ? 'application/xhtml+xml' : 'text/html';
    const requests = new PageRequests(this.parts, job.url, source, {
      body: decodeContent(job.body, job.contentEncoding, limit),
      contentType: `${type}; charset=${plain.version.entry.header.encoding}`,
    });
    let html;
    try {
      html = await this.browser.use(requests.loginOrigin, requests, async (tab) => {
        await tab.open(source.url);
        await tab.settle(undefined, () => requests.redirect !== undefined);
        return requests.redirect === undefined ? tab.html(source.url, limit) : null;
      });
    } catch (error) {
      if (error instanceof FetchError) return rejection('failed', error.message);
      throw error;
    }
    if (requests.redirect !== undefined) return { ...plain, redirect: requests.redirect };
    if (typeof html !== 'string') return rejection('refused', `${describeSizeLimit(limit)} once rendered`);
    const rendered = await this.parsers.parse({
      ...job,
      body: Buffer.from(html),
      contentEncoding: '',
      contentType: 'text/html; charset=utf-8',
      expects: 'page',
      secrets: job.secrets && [...job.secrets, ...(this.parts.credentials.secretsFor(source.url) ?? [])],
      // They are the shell's, and say nothing of the content.
      etag: undefined,
      lastModified: undefined,
    });
    if (rendered.kind !== 'page') return rendered;
    this.policy.learn(job.url, plain, rendered);
    rendered.version.facts.isRendered = true;
    return judge(rendered, requests, stored !== undefined);
  }
}

/** An application that cannot get its data shows a notice, where a server would have sent a status. */
function judge(page: PageResult, { troubles }: PageRequests, isStored: boolean): ParseResult {
  const { isBrief, isHollow } = page.version.facts;
  if (!isBrief) return page;
  const isEmpty = page.objection?.status === 'needs-javascript';
  if (troubles.some(({ kind }) => kind === 'denial'))
    return { kind: 'rejection', verdict: signInVerdict(true), denial: 'refusal' };
  const fault = troubles.find(({ kind }) => kind === 'fault' || (isEmpty && kind === 'foreign fault'));
  if (fault && (isEmpty || isHollow || isStored))
    return rejection('failed', `rendering failed: it could not load ${fault.detail}`);
  if (saysNotFound(page)) return rejection('gone', 'with an application that says "not found"');
  if (!isEmpty) return page;
  const cause = troubles.length > 0 ? `, which could not load ${troubles[0].detail}` : '';
  return { ...page, objection: { status: 'needs-javascript', detail: `it stayed empty in the browser${cause}` } };
}

function saysNotFound({ version }: PageResult): boolean {
  const { blocks } = decodeDocument(version.entry.parsed);
  const own = blocks.text.split('\n').filter((_, at) => !blocks.isBoilerplate(at));
  return own.length > 0 && own.every((line) => NOT_FOUND.test(line));
}
