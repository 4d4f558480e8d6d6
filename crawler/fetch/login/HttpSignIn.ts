import { decodeText, hostOf, htmlEncoding, parseWebUrl, percentEncodeAfterEncoding } from '../../../common/index.js';
import { decodeContent } from '../contentCoding.js';
import type { Downloader } from '../Downloader.js';
import { FetchError } from '../FetchError.js';
import { type FetchResponse, headerValue, headerValues, redirectLocation } from '../Fetcher.js';
import { FormPage, type Submission } from './FormPage.js';
import {
  complains,
  foreignForm,
  mayReceiveLogin,
  missingFields,
  refused,
  shownAddress,
  type SignInTask,
  startingPoints,
} from './SignIn.js';

const MAX_PAGE_BYTES = 4 << 20;
const MAX_REDIRECTS = 15;
/** All of ASCII's punctuation that a form does not send as it is. */
const FORM_ESCAPES = ' !"#$%&\'()+,/:;<=>?@[\\]^`{|}~';

interface Post {
  body: Uint8Array;
  headers: Record<string, string>;
}

interface Arrival {
  page: FormPage;
  status: number;
  wasRedirected: boolean;
}

/** Signs in with plain requests: fetches the form, fills it in, and submits it. Each field is sent once. */
export class HttpSignIn {
  constructor(
    private readonly task: SignInTask,
    private readonly downloader: Downloader,
    private readonly mayBePrivate: (host: string) => boolean,
  ) {}

  async run(): Promise<void> {
    const { task } = this;
    const { fields } = task.form;
    let page = await this.findForm();
    // Some sites ask for the name first, and for the password on the next page.
    for (let unsent = Object.keys(fields); unsent.length > 0;) {
      const submission = page.fill(fields);
      const left = unsent.filter((name) => !submission?.filled.includes(name));
      const isLastStep = submission !== undefined && submission.entries.some(([name]) => page.isPasswordField(name));
      if (!submission || left.length === unsent.length || (isLastStep && left.length > 0))
        throw missingFields(page.url, left, page.fieldNames);
      if (!submission.isPost) throw unsafeForm(page.url);
      task.passwords.push(...submission.passwords);
      const arrival = await this.submit(page, submission);
      if (left.length === 0) this.judge(arrival, submission);
      [page, unsent] = [arrival.page, left];
    }
    const handover = page.handover(task.origin);
    if (handover) await this.submit(page, handover);
  }

  private async findForm(): Promise<FormPage> {
    const { task } = this;
    for (const url of startingPoints(task).slice(0, -1)) {
      const { page } = await this.open(url);
      if (mayReceiveLogin(task, page.url) && page.fill(task.form.fields)) return page;
    }
    const { page, status } = await this.open(task.form.url);
    if (!mayReceiveLogin(task, page.url)) throw foreignForm(page.url);
    if (status >= 400 && !page.fill(task.form.fields))
      throw new FetchError(`${shownAddress(page.url)} answers HTTP ${status}`, status >= 500 ? 'broken' : 'final');
    return page;
  }

  private judge({ page, status, wasRedirected }: Arrival, { filled }: Submission): void {
    if (!wasRedirected && (status >= 500 || status === 429))
      throw new FetchError(`the form's answer was HTTP ${status}`, 'broken');
    if (status === 401 || (status >= 400 && !wasRedirected)) throw refused(`it answered HTTP ${status}`);
    const again = page.fill(this.task.form.fields);
    if (again && filled.every((name) => again.filled.includes(name))) throw refused('it showed the form again');
    if (complains(page.url, page.text)) throw refused('it answered with an error page');
  }

  private async submit(page: FormPage, submission: Submission): Promise<Arrival> {
    const { body, type } = await encode(submission, page.encoding);
    const headers = { 'content-type': type, origin: new URL(page.url).origin, referer: page.url };
    return this.open(submission.url, { body, headers });
  }

  private async open(start: string, firstPost?: Post): Promise<Arrival> {
    let [url, post] = [start, firstPost];
    for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
      const response = await this.request(url, post);
      const next = parseWebUrl(redirectLocation(response) ?? 'none:', url)?.href;
      if (!next) return { page: pageOf(response, url), status: response.status, wasRedirected: redirects > 0 };
      if (response.status !== 307 && response.status !== 308) post = undefined;
      const isLeak = this.task.passwords.some((secret) => next.includes(encodeURIComponent(secret)));
      if (isLeak && !mayReceiveLogin(this.task, next)) throw foreignForm(next);
      url = next;
    }
    throw new FetchError(`${shownAddress(start)} redirects without end`, 'final');
  }

  private request(url: string, post?: Post): Promise<FetchResponse> {
    const { task } = this;
    const isTrusted = mayReceiveLogin(task, url);
    if (post && !isTrusted) throw foreignForm(url);
    task.wasSubmitted ||= post !== undefined;
    return this.downloader.download({
      ...(post && { ...post, method: 'POST' }),
      url,
      gateHost: hostOf(url),
      mayBePrivate: isTrusted || this.mayBePrivate(hostOf(url)),
      identity: isTrusted ? task.cookies : task.foreignCookies,
      bodyLimit: () => MAX_PAGE_BYTES,
    });
  }
}

const unsafeForm = (url: string): FetchError =>
  new FetchError(
    `the form at ${shownAddress(url)} would put the password into an address; if it needs JavaScript, set "render" for the site`,
    'final',
  );

function pageOf(response: FetchResponse, url: string): FormPage {
  const bytes = decodeContent(response.body, headerValues(response, 'content-encoding').join(), MAX_PAGE_BYTES);
  const charset = /charset="?([\w-]+)/i.exec(headerValue(response, 'content-type') ?? '')?.[1];
  const encoding = htmlEncoding(bytes, charset, 'UTF-8');
  return new FormPage(decodeText(bytes, encoding), url, /^utf-/i.test(encoding) ? 'UTF-8' : encoding);
}

async function encode(
  { entries, isMultipart }: Submission,
  encoding: string,
): Promise<{ body: Uint8Array; type: string }> {
  if (isMultipart) {
    const data = new FormData();
    for (const [name, value] of entries) data.append(name, value);
    const message = new Response(data);
    return { body: Buffer.from(await message.arrayBuffer()), type: message.headers.get('content-type') ?? '' };
  }
  const escape = (text: string): string => percentEncodeAfterEncoding(encoding, text, FORM_ESCAPES, true);
  const body = Buffer.from(entries.map((entry) => entry.map(escape).join('=')).join('&'));
  return { body, type: 'application/x-www-form-urlencoded' };
}
