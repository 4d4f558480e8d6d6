import { homedir } from 'node:os';
import { join } from 'node:path';

/** Where the user's system keeps what can be downloaded again. */
export function cacheFolder(...parts: string[]): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const usual = process.platform === 'darwin' ? join(homedir(), 'Library', 'Caches') : join(homedir(), '.cache');
  return join(XDG_CACHE_HOME || LOCALAPPDATA || usual, 'dowser', ...parts);
}
