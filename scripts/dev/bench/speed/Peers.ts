import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { run, type Running, start } from '../harness/processes.js';
import { NO_PROXY, type Workspace } from '../harness/Workspace.js';

export const PEER_SOURCES = fileURLToPath(new URL('../../../../../scripts/dev/bench/peers', import.meta.url));

/** Runs Crawlee and SQLite FTS5. Each times its own work, so its start-up is not counted. */
export class Peers {
  private constructor(
    private readonly workspace: Workspace,
    private readonly home: string,
  ) {}

  /** They are installed in the cache, never beside Dowser. */
  static async install(workspace: Workspace): Promise<Peers> {
    const home = join(workspace.cache, 'peers');
    cpSync(PEER_SOURCES, home, { recursive: true });
    if (!existsSync(join(home, 'node_modules', '.package-lock.json'))) {
      console.error('Installing the peers...');
      await run('npm', ['install', '--prefix', home, '--no-audit', '--no-fund'], { cwd: home });
    }
    return new Peers(workspace, home);
  }

  async crawleePagesPerSecond(seed: string): Promise<number> {
    const cwd = this.workspace.emptyFolder('crawlee');
    const { stdout } = await run(process.execPath, [join(this.home, 'crawlee.js'), seed], { cwd, env: NO_PROXY });
    return Number(stdout);
  }

  async fts5IndexSeconds(texts: string): Promise<number> {
    const database = join(this.workspace.emptyFolder('fts5'), 'pages.db');
    return Number((await run(process.execPath, [join(this.home, 'fts5.js'), 'index', database, texts])).stdout);
  }

  serveFts5(port: number): Running {
    return start(process.execPath, [
      join(this.home, 'fts5.js'),
      'serve',
      join(this.workspace.path('fts5'), 'pages.db'),
      port,
    ]);
  }
}
