import { mkdirSync, mkdtempSync, readdirSync, rmSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { DowserError } from '../../../../common/index.js';
import { DOWSER, type Finished, isInstalled, run, type Running, start } from './processes.js';

/** Benchmarks talk to loopback only, whatever proxy the downloads need. */
export const NO_PROXY = { no_proxy: '*', NO_PROXY: '*' };

/** Where a benchmark keeps things: downloads in a cache that stays, and all else in a folder that is deleted. */
export class Workspace {
  readonly cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'dowser-bench');
  /** Not in the system's temporary folder, which may be in memory. */
  private readonly scratch: string;

  constructor() {
    mkdirSync(this.cache, { recursive: true });
    this.scratch = mkdtempSync(join(this.cache, 'run-'));
    process.on('exit', () => rmSync(this.scratch, { recursive: true, force: true }));
  }

  path(name: string): string {
    return join(this.scratch, name);
  }

  emptyFolder(name: string): string {
    rmSync(this.path(name), { recursive: true, force: true });
    mkdirSync(this.path(name));
    return this.path(name);
  }

  /** Starts the real command with default settings. `probe` is a module to load into each of its threads. */
  startDowser(args: readonly (string | number)[], probe?: { module: string; env: Record<string, string> }): Running {
    const nodeArgs = probe ? ['--import', probe.module] : [];
    return start(process.execPath, [...nodeArgs, DOWSER, ...args], {
      cwd: this.scratch,
      env: { ...NO_PROXY, ...probe?.env },
    });
  }

  /** For the commands that report how many pages there are. */
  async dowser(
    args: readonly (string | number)[],
    probe?: Parameters<Workspace['startDowser']>[1],
  ): Promise<Finished & { pages: number }> {
    const finished = await this.startDowser([...args, '--json'], probe).finished;
    return { ...finished, pages: (JSON.parse(finished.stdout) as { pages: number }).pages };
  }
}

export async function installDebianPackages(names: readonly string[]): Promise<void> {
  const missing = names.filter((name) => !isInstalled(name));
  if (missing.length === 0) return;
  if (process.getuid?.() !== 0)
    throw new DowserError(`The benchmark needs Debian packages. Run: sudo apt-get install ${missing.join(' ')}`);
  await run('apt-get', ['update']);
  await run('apt-get', ['install', '--yes', ...missing], { env: { DEBIAN_FRONTEND: 'noninteractive' } });
}

export function bytesIn(folder: string): number {
  const sizes = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  return sizes.reduce((sum, { parentPath, name }) => sum + statSync(join(parentPath, name)).size, 0);
}
