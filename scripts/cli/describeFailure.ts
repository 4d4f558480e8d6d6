import { DowserError, errorCode, errorMessage } from '../../common/index.js';

const NO_SPACE = 'Free some disk space and run the same command again; nothing stored is lost.';
const NO_ACCESS = 'Check the permissions, or name another folder with --data.';
const WRONG_PATH = 'Check the paths that you gave.';

const REMEDIES: Record<string, string> = {
  ENOSPC: NO_SPACE,
  EDQUOT: NO_SPACE,
  EFBIG: NO_SPACE,
  LEVEL_IO_ERROR: NO_SPACE,
  EACCES: NO_ACCESS,
  EPERM: NO_ACCESS,
  EROFS: NO_ACCESS,
  ENOENT: WRONG_PATH,
  ENOTDIR: WRONG_PATH,
  EISDIR: WRONG_PATH,
  EMFILE: 'Raise the limit on open files, or lower --concurrency.',
};

/** One line with the cause and the remedy. */
export function describeFailure(error: unknown): string {
  if (error instanceof DowserError) return error.message;
  const remedy = REMEDIES[errorCode(error) ?? ''] ?? 'This is unexpected; set DOWSER_DEBUG=1 to see where it arose.';
  return `${errorMessage(error)}. ${remedy}`;
}
