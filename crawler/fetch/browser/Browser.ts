import { availableParallelism } from 'node:os';
import PQueue from 'p-queue';
import type { Browser as Process, BrowserContext } from 'playwright-core';
import { DowserError, errorMessage } from '../../../common/index.js';
import { CrawlStopped, FetchError } from '../FetchError.js';
import type { Gateway } from './Gateway.js';
import { launch } from './launch.js';
import { disableForms, preparePage } from './pageScripts.js';
import { Tab } from './Tab.js';

/** A tab spends much of its time waiting, and each takes about 100 MB. */
export const MAX_TABS = Math.min(2 * availableParallelism() + 2, 12);
/** A tab is replaced now and then, since it never gives all its memory back. */
const MAX_USES = 100;
const SIGN_IN_STEPS = 3;

export interface BrowserOptions {
  /** Finds the program. Throws InputError if there is none. */
  program: () => string;
  userAgent: string;
  /** The time that one page may take. */
  limitMs: number;
}

interface IdleTab {
  tab: Tab;
  uses: number;
}

/** The browser of one run. It starts when it is first needed, and again if it has died. */
export class Browser {
  private readonly turns = new PQueue({ concurrency: MAX_TABS });
  private process?: Promise<Process>;
  /** Cookies and storage: one set for each origin with a login, and one, under no name, for all other sites. */
  private readonly contexts = new Map<string, Promise<BrowserContext>>();
  private idle: IdleTab[] = [];
  private isClosed = false;

  constructor(private readonly options: BrowserOptions) {}

  /** Lends a tab. What goes wrong in it is thrown as FetchError, and costs only that tab. */
  use<Result>(loginOrigin: string | undefined, gateway: Gateway, work: (tab: Tab) => Promise<Result>): Promise<Result> {
    return this.inTurn(async () => {
      const context = await this.context(loginOrigin ?? '');
      const { tab, uses } = this.takeIdle(context) ?? (await openForPages(context));
      try {
        const result = await tab.run(gateway, this.options.limitMs, () => work(tab));
        if (uses < MAX_USES)
          await tab.clear().then(
            () => this.idle.push({ tab, uses: uses + 1 }),
            () => discard(tab),
          );
        else discard(tab);
        return result;
      } catch (error) {
        discard(tab);
        throw error;
      }
    });
  }

  /** Signs in with empty cookies and storage, which then become those of the origin's pages. */
  beginSession(origin: string, gateway: Gateway, signIn: (tab: Tab) => Promise<void>): Promise<void> {
    return this.inTurn(async () => {
      const context = await this.newContext();
      const tab = await Tab.open(context);
      try {
        await tab.run(gateway, SIGN_IN_STEPS * this.options.limitMs, async () => {
          await signIn(tab);
          // Session storage belongs to one tab, so the others get a copy.
          const stored = await tab.page.evaluate(() => ({
            origin: location.origin,
            items: { ...sessionStorage },
          }));
          await context.addInitScript(({ origin, items }) => {
            if (location.origin === origin && sessionStorage.length === 0) Object.assign(sessionStorage, items);
          }, stored);
        });
      } finally {
        discard(tab);
      }
      const expired = this.contexts.get(origin);
      this.contexts.set(origin, Promise.resolve(context));
      await (await expired)?.close();
    });
  }

  async close(): Promise<void> {
    this.isClosed = true;
    await this.process?.then((process) => process.close()).catch(() => {});
  }

  private inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    // A page whose requests were cut short by the stop is not whole.
    const checked = (result: Result): Promise<Result> | Result =>
      this.isClosed ? Promise.reject(new CrawlStopped()) : result;
    return this.turns.add(work).then(checked, (error: Error) => {
      if (this.isClosed) throw new CrawlStopped();
      if (error instanceof FetchError || error instanceof DowserError) throw error;
      // The rest of such a message is a log of the calls, with the values that were typed.
      throw new FetchError(`rendering failed: ${errorMessage(error).split('\n', 1)[0].slice(0, 200)}`, 'final');
    });
  }

  private takeIdle(context: BrowserContext): IdleTab | undefined {
    this.idle = this.idle.filter(({ tab }) => !tab.page.isClosed());
    const index = this.idle.findLastIndex(({ tab }) => tab.page.context() === context);
    if (index >= 0) return this.idle.splice(index, 1)[0];
    if (this.idle.length + this.turns.pending > MAX_TABS) discard((this.idle.shift() as IdleTab).tab);
    return undefined;
  }

  private context(name: string): Promise<BrowserContext> {
    let context = this.contexts.get(name);
    if (!context) this.contexts.set(name, (context = this.newContext()));
    return context;
  }

  private async newContext(): Promise<BrowserContext> {
    if (this.isClosed) throw new CrawlStopped();
    this.process ??= launch(this.options.program()).then((process) =>
      process.on('disconnected', () => {
        this.process = undefined;
        this.contexts.clear();
      }),
    );
    const { userAgent } = this.options;
    const context = await (
      await this.process
    ).newContext({ userAgent, serviceWorkers: 'block', acceptDownloads: false, reducedMotion: 'reduce' });
    await context.addInitScript(preparePage);
    return context;
  }
}

async function openForPages(context: BrowserContext): Promise<IdleTab> {
  const tab = await Tab.open(context);
  await tab.page.addInitScript(disableForms);
  return { tab, uses: 0 };
}

function discard({ page }: Tab): void {
  page.close().catch(() => {});
}
