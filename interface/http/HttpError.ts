/** A refusal whose message may be shown to anyone. `code` is part of the API. */
export class HttpError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly parameter?: string,
  ) {
    super(message);
  }
}

export function badParameter(name: string, problem: string): HttpError {
  return new HttpError(400, 'bad_parameter', `The parameter ${name} ${problem}.`, name);
}

export function overloaded(what: string): HttpError {
  return new HttpError(503, 'overloaded', `There are too many ${what} at the moment. Try again shortly.`);
}
