import { DowserError } from '../../common/index.js';

/** There is nothing to search yet. */
export class NoIndexError extends DowserError {}

/** A part of a request is wrong. `parameter` is its name in the request. */
export class RequestError extends DowserError {
  constructor(
    readonly parameter: string,
    message: string,
  ) {
    super(message);
  }
}
