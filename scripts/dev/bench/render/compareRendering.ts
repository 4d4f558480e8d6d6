import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { DowserError } from '../../../../common/index.js';
import { findBrowser, MAX_TABS } from '../../../../crawler/index.js';
import { figure, mediansOf, printRow } from '../harness/figures.js';
import { run } from '../harness/processes.js';
import { NO_PROXY, type Workspace } from '../harness/Workspace.js';
import { serveApplication } from './application.js';

const PEER = fileURLToPath(new URL('../../../../../scripts/dev/bench/peers/browser', import.meta.url));

/** Dowser against Crawlee's PlaywrightCrawler, with the same browser. Both must get all the pages. */
export async function compareRendering(workspace: Workspace, rounds: number, count: number): Promise<void> {
  const browser = findBrowser(process.env.DOWSER_BROWSER, process.env);
  const peer = await installPeer(workspace);
  const seed = await serveApplication(count);
  const rate = (name: string, { pages, seconds }: { pages: number; seconds: number }): number => {
    if (pages !== count) throw new DowserError(`${name} rendered ${pages} of ${count} pages.`);
    return pages / seconds;
  };
  const [own, crawlee] = await mediansOf(rounds, [
    async () =>
      rate(
        'Dowser',
        await workspace.dowser([
          'crawl',
          seed,
          '--render',
          'auto',
          '--browser',
          browser,
          '--data',
          workspace.emptyFolder('rendered'),
        ]),
      ),
    async () => {
      const options = { cwd: workspace.emptyFolder('crawlee'), env: NO_PROXY };
      const { stdout } = await run(process.execPath, [peer, seed, browser, MAX_TABS], options);
      return rate('Crawlee', JSON.parse(stdout) as { pages: number; seconds: number });
    },
  ]);
  printRow(`Rendering ${count} pages, pages/s`, own, `${figure(crawlee)} (Crawlee with Playwright)`, own / crawlee);
}

async function installPeer({ cache }: Workspace): Promise<string> {
  const home = join(cache, 'browser-peer');
  cpSync(PEER, home, { recursive: true });
  if (!existsSync(join(home, 'node_modules', '.package-lock.json')))
    await run('npm', ['install', '--prefix', home, '--no-audit', '--no-fund', '--ignore-scripts'], { cwd: home });
  return join(home, 'crawlee.js');
}
