import { DamagedDataError, DowserError } from '../../common/index.js';
import { NoIndexError, RequestError } from '../../ranker/index.js';
import type { Logger } from '../config/dependencies.js';
import { HttpError } from './HttpError.js';

const PARAMETER_NAMES: Record<string, string> = { query: 'q', language: 'lang' };

/** What a visitor may be told of whatever was thrown. */
export function refusalFor(error: unknown, logger: Logger): HttpError {
  return asRefusal(error) ?? reportFailure(error, logger);
}

/** The cause may name files or services, so it goes only to the log. */
function reportFailure(error: unknown, logger: Logger): HttpError {
  logger.error({ err: error }, 'request failed');
  if (error instanceof DamagedDataError)
    return new HttpError(500, 'damaged_data', 'Stored data is damaged. The operator should run the check command.');
  if (error instanceof DowserError)
    return new HttpError(503, 'unavailable', 'The index cannot be read at the moment. Try again shortly.');
  return new HttpError(500, 'internal_error', "Something went wrong. The cause is in the server's log.");
}

function asRefusal(error: unknown): HttpError | undefined {
  if (error instanceof HttpError) return error;
  if (error instanceof NoIndexError) return new HttpError(503, 'no_index', error.message);
  if (!(error instanceof RequestError)) return undefined;
  const name = PARAMETER_NAMES[error.parameter] ?? error.parameter;
  const message = error.message.startsWith(error.parameter)
    ? `The parameter ${name}${error.message.slice(error.parameter.length)}`
    : `The parameter ${name} is refused. ${error.message}`;
  return new HttpError(400, 'bad_parameter', message, name);
}
