import { randomBytes } from 'node:crypto';
import { lookup } from 'node:dns/promises';
import { serveSettings } from '../../common/index.js';
import {
  createLogger,
  type Hints,
  isLoopback,
  listen,
  type ListeningServer,
  processRegistry,
  readLogo,
  type Searcher,
} from '../../interface/index.js';
import { createWebApp } from '../app/createWebApp.js';
import type { CommandContext } from './CommandContext.js';
import { ownSiteHint } from './crawlText.js';
import { describeFailure } from './describeFailure.js';
import { formatNextCommand, warnOfLoss } from './nextCommand.js';

/**
 * Checks the settings, listens, and prints the links.
 * Under `start` an index is already on its way, so nobody is told to make one.
 */
export async function startServing(
  context: CommandContext,
  command: 'serve' | 'start' = 'serve',
): Promise<ListeningServer & { searchPage: string }> {
  const { application, settings, setup, terminal } = context;
  const { host, port, logo, logRequests, ...site } = settings.read(serveSettings);
  const token = site.token ?? randomBytes(24).toString('base64url');
  const hints = hintsFor(context, command);
  const logoImage = logo === undefined ? undefined : readLogo(logo);
  const searcher = await application.openServerSearch();
  const app = createWebApp(
    application,
    {
      searcher,
      logger: createLogger((line) => terminal.log(line), logRequests || site.logQueries),
      registry: processRegistry(),
    },
    {
      ...site,
      token,
      hints,
      logo: logoImage,
      hostNames: (await isLocalOnly(host)) ? [host] : 'any',
    },
  );
  const answer = app.callback();
  const server = await listen((request, response) => void answer(request, response), host, port);
  setup.announce('server');

  const root = site.publicUrl ?? server.url;
  const searchPage = `${root}/searchPage.html`;
  terminal.log(
    `Search: ${searchPage}${site.publicUrl ? ` (listening at ${server.url})` : ''}`,
    // A token that the owner chose lasts, and this output may be a service's log.
    `Status: ${root}/status.html${site.token ? ' (sign in with your token)' : `?token=${token}`}`,
  );
  if (command === 'serve') {
    warnOfLoss(context);
    terminal.log(...(await adviceOn(searcher, hints)));
    void application.upgradeIndex();
  }
  return { url: server.url, searchPage, close: () => server.close() };
}

/** A name may stand for a loopback address too. One that stands for nothing fails later, in listening. */
async function isLocalOnly(host: string): Promise<boolean> {
  const { address } = await lookup(host).catch(() => ({ address: host }));
  return isLoopback(address);
}

function hintsFor(context: CommandContext, command: 'serve' | 'start'): Hints {
  const ownSite = formatNextCommand(context, 'start', 'https://example.org');
  if (command === 'start') return { firstIndex: [], ownSite };
  const crawl = formatNextCommand(context, 'crawl', 'https://example.org');
  const index = formatNextCommand(context, 'index');
  return { firstIndex: context.data.current().hasCrawl() ? [index] : [crawl, index], ownSite };
}

/** An unreadable index does not stop the server, which picks up the mended one. */
async function adviceOn(searcher: Searcher, hints: Hints): Promise<string[]> {
  try {
    const state = await searcher.state();
    if (!state) return [`There is no index yet. Run: ${hints.firstIndex.join(', then: ')}`];
    return state.isManual ? [ownSiteHint('crawl')] : [];
  } catch (error) {
    return [describeFailure(error)];
  }
}
