import type { Dispatcher } from 'undici';
import { errorCode } from '../../common/index.js';
import type { BodyBudget } from './BodyBudget.js';
import { asFetchError, MalformedAnswer } from './FetchError.js';
import { type FetchRequest, type FetchResponse, type Headers, headerValue, type ResponseHead } from './Fetcher.js';

/** An unwanted body up to this size is read anyway, which is cheaper than a new connection. */
const MAX_DRAINED_BYTES = 64 << 10;
const ENOUGH = new Error('the rest of the body is not wanted');

export interface Controller {
  abort(reason: Error): void;
  pause(): void;
  resume(): void;
}

/** Collects one response, up to its limit. */
export class ResponseReader implements Dispatcher.DispatchHandler {
  readonly response: Promise<FetchResponse>;
  private resolve!: (response: FetchResponse) => void;
  private reject!: (error: Error) => void;
  private controller?: Controller;
  private head?: ResponseHead;
  private readonly chunks: Buffer[] = [];
  private received = 0;
  private limit = 0;
  private sentAt = 0;
  private waitedMs = 0;
  private hasTurn = false;
  private isDone = false;

  constructor(
    private readonly request: FetchRequest,
    private readonly budget: BodyBudget,
  ) {
    this.response = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    });
  }

  onRequestStart(controller: Controller): void {
    this.controller = controller;
    if (this.isDone) return controller.abort(ENOUGH);
    this.sentAt = performance.now();
    this.request.onSent();
  }

  onResponseStart(_: unknown, status: number, headers: Headers): void {
    if (status < 200 || this.isDone) return;
    this.waitedMs = performance.now() - this.sentAt;
    this.head = { status, headers };
    this.limit = this.request.bodyLimit(this.head);
    const announced = status === 304 ? 0 : Number(headerValue(this.head, 'content-length'));
    if (this.limit === 0 && !(announced <= MAX_DRAINED_BYTES)) this.cutShort(false);
    else if (this.limit > 0 && announced > this.limit && !this.request.keepsPrefix) this.cutShort(true);
  }

  onResponseData(controller: Controller, chunk: Buffer): void {
    if (this.limit === 0 || this.isDone) return;
    this.chunks.push(chunk);
    this.received += chunk.length;
    this.budget.heldBytes += chunk.length;
    if (this.received > this.limit) return this.cutShort(true);
    if (this.hasTurn || !this.budget.needsTurn(this.received)) return;
    this.hasTurn = true;
    this.budget.takeTurn(
      { pause: () => controller.pause(), resume: () => this.isDone || controller.resume() },
      this.response,
    );
  }

  onResponseEnd(): void {
    this.finish(false);
  }

  onResponseError(_: unknown, error: Error): void {
    if (this.isDone) return;
    if (this.head && this.limit === 0) return this.finish(false);
    this.end();
    // Before any body, these are undici's words for a repeated Content-Length and for a 100 Continue.
    const isMalformed =
      !this.head && (errorCode(error) === 'UND_ERR_RES_CONTENT_LENGTH_MISMATCH' || error.message === 'bad response');
    this.reject(isMalformed ? new MalformedAnswer('connection broken', 'broken') : asFetchError(error));
  }

  cancel(reason: Error): void {
    this.onResponseError(undefined, reason);
    this.controller?.abort(reason);
  }

  private end(): void {
    if (!this.isDone) this.budget.heldBytes -= this.received;
    this.isDone = true;
  }

  private cutShort(isOverLimit: boolean): void {
    this.finish(isOverLimit);
    this.controller?.abort(ENOUGH);
  }

  private finish(isOverLimit: boolean): void {
    if (this.isDone || !this.head) return;
    this.end();
    const keptBytes = isOverLimit && !this.request.keepsPrefix ? 0 : Math.min(this.received, this.limit);
    const chunks = this.chunks.splice(0);
    const body = chunks[0]?.length === keptBytes ? chunks[0] : Buffer.concat(chunks, keptBytes);
    this.resolve({
      status: this.head.status,
      headers: this.head.headers,
      body,
      isOverLimit,
      waitedMs: this.waitedMs,
    });
  }
}
