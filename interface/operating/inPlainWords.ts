import { BusyError, DiskError, DowserError, InputError } from '../../common/index.js';
import { HttpError } from '../http/HttpError.js';

/** The operator may be told the cause of a failure, which a visitor is not. */
export async function inPlainWords<Result>(work: Promise<Result>): Promise<Result> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof InputError) throw new HttpError(400, 'bad_parameter', error.message);
    if (error instanceof BusyError) throw new HttpError(409, 'not_possible', error.message);
    if (error instanceof DiskError) throw new HttpError(507, 'disk_error', error.message);
    throw error instanceof DowserError ? new HttpError(503, 'unavailable', error.message) : error;
  }
}
