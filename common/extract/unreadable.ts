import { PageRefusedError } from '../platform/errors.js';

/** A file is of a known type, and gives no text. The message says why. */
export class UnreadableError extends PageRefusedError {}

export class EncryptedError extends UnreadableError {
  constructor() {
    super('it is encrypted, and opens only with a password or a key');
  }
}

export const damaged = (format: string): UnreadableError => new UnreadableError(`it is damaged, or is no ${format}`);
