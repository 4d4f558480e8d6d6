import { resolve } from 'node:path';
import { DiskError, DowserError, errorCode, errorMessage } from '../errors.js';

// LevelDB gives the system's words without its code, and an error from a worker thread keeps only its message.
const FAULTS: [RegExp, (folder: string) => string][] = [
  [
    /ENOSPC|EDQUOT|no space left|quota exceeded|not enough space/i,
    (folder) => `The disk that holds ${folder} is full. Free some disk space; nothing stored is lost.`,
  ],
  [
    /EROFS|read-only file system|write protected/i,
    (folder) => `The disk that holds ${folder} is read-only. Make it writable, or name another folder with --data.`,
  ],
  [
    /EACCES|EPERM|permission denied|operation not permitted|access is denied/i,
    (folder) => `This user may not write to ${folder}. Check the permissions, or name another folder with --data.`,
  ],
];

/** For a failure in writing to `folder`: what is wrong with its disk, or undefined if the cause lies elsewhere. */
export function asDiskError(error: unknown, folder: string): DiskError | undefined {
  if (error instanceof DowserError) return error instanceof DiskError ? error : undefined;
  const text = `${errorCode(error) ?? ''} ${errorMessage(error)}`;
  const describe = FAULTS.find(([pattern]) => pattern.test(text))?.[1];
  return describe && new DiskError(describe(resolve(folder)), { cause: error });
}
