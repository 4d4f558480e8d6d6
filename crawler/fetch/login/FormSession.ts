import PQueue from 'p-queue';
import { DowserError } from '../../../common/index.js';
import { asFetchError, CrawlStopped, FetchError } from '../FetchError.js';
import { CookieStore } from '../CookieStore.js';
import type { Credentials } from '../Credentials.js';
import { SIGN_IN_FAILED, type SignIn, type SignInTask } from './SignIn.js';

/** After so many new sessions in a row that opened nothing more, a refusal is taken to be meant. */
const MAX_FUTILE_RENEWALS = 2;

/** Asks for pages, and says whether the site treated the crawler as signed out. */
export interface Asker<Result> {
  ask(): Promise<Result>;
  /** `open`: it gave a page. `unclear`: it gave something else, such as a 404. */
  judge(result: Result): 'open' | 'closed' | 'unclear';
}

/** The session that one site's sign-in form gives. It begins with the first request, and again when it has expired. */
export class FormSession {
  /** Why the crawler could not sign in. Nothing more is then asked of the site. */
  failure?: FetchError;
  /** Set if another try could lock the account. */
  wasRefused = false;
  /** Signing in and the repeats that follow it come one at a time, and all other requests wait for them. */
  private readonly turns = new PQueue({ concurrency: 1 });
  /** They end before a new session begins, since a site may answer a stranger with a cookie that ends it. */
  private readonly underWay = new Set<Promise<unknown>>();
  private signIns = 0;
  private futileRenewals = 0;
  /** The last page that a session opened. It tells an expired session from a page that this user may not see. */
  private witness?: Asker<unknown>;
  private hasOpened = false;

  constructor(
    private readonly task: Pick<SignInTask, 'origin' | 'form'>,
    private readonly signIn: SignIn,
    private readonly credentials: Credentials,
  ) {}

  get formUrl(): string {
    return this.task.form.url;
  }

  /** Asks while signed in. A refused URL is asked for at most twice more. Throws FetchError if signing in has failed. */
  async ask<Result>(asker: Asker<Result>): Promise<Result> {
    if (this.signIns === 0) await this.turns.add(() => (this.signIns === 0 ? this.begin() : Promise.resolve()));
    await this.turns.onIdle();
    if (this.failure) throw this.failure;
    const session = this.signIns;
    const asking = asker.ask();
    this.underWay.add(asking);
    const result = await asking.finally(() => this.underWay.delete(asking));
    return this.isClosed(asker, result) ? this.turns.add(() => this.recover(asker, result, session)) : result;
  }

  private async recover<Result>(asker: Asker<Result>, refusal: Result, session: number): Promise<Result> {
    await Promise.allSettled(this.underWay);
    if (this.failure) throw this.failure;
    if (session !== this.signIns) {
      refusal = await asker.ask();
      if (!this.isClosed(asker, refusal)) return refusal;
    }
    if (!(await this.mayHaveExpired())) return refusal;
    await this.begin();
    const result = await asker.ask();
    this.futileRenewals = this.isClosed(asker, result) ? this.futileRenewals + 1 : 0;
    return result;
  }

  private async mayHaveExpired(): Promise<boolean> {
    // A login that has opened nothing may be wrong, though the site did not say so.
    if (!this.hasOpened) return false;
    if (this.futileRenewals < MAX_FUTILE_RENEWALS) return true;
    const { witness } = this;
    this.witness = undefined;
    return witness !== undefined && this.isClosed(witness, await witness.ask());
  }

  private isClosed<Result>(asker: Asker<Result>, result: Result): boolean {
    const state = asker.judge(result);
    if (state === 'open') [this.witness, this.hasOpened] = [asker, true];
    return state === 'closed';
  }

  private async begin(): Promise<void> {
    if (this.failure) throw this.failure;
    const task: SignInTask = {
      ...this.task,
      cookies: new CookieStore(),
      foreignCookies: new CookieStore(),
      passwords: [],
    };
    try {
      await this.signIn(task);
    } catch (thrown) {
      if (thrown instanceof DowserError) throw thrown;
      const error = asFetchError(thrown as Error);
      if (error instanceof CrawlStopped) throw error;
      this.wasRefused = task.wasSubmitted === true && error.kind === 'final';
      const secrets = this.credentials.secretsFor(`${task.origin}/`) ?? [];
      const reason = secrets.reduce((text, value) => text.replaceAll(value, '***'), error.message);
      throw (this.failure = new FetchError(`${SIGN_IN_FAILED}: ${reason}`, 'final'));
    }
    this.credentials.beginSession(task.origin, task.cookies, task.passwords);
    this.signIns++;
  }
}
