import { isDeepStrictEqual } from 'node:util';
import type { Searcher } from '../../interface/index.js';
import type { SearchSettings } from '../../ranker/index.js';
import type { OpenSearcher } from './Setup.js';

const CHECK_INTERVAL_MS = 1000;

interface Generation {
  settings: SearchSettings;
  searcher: OpenSearcher;
  calls: Set<Promise<unknown>>;
}

/** Opens its searcher when it is first asked, and another whenever the settings have changed. */
export class LiveSearcher implements OpenSearcher {
  private live?: Generation;
  private checking: Promise<void> = Promise.resolve();
  private checkedAt = -Infinity;

  constructor(
    private readonly readSettings: () => Promise<SearchSettings>,
    private readonly open: (settings: SearchSettings) => Promise<OpenSearcher>,
  ) {}

  readonly state: Searcher['state'] = (seesPrivate) => this.ask((searcher) => searcher.state(seesPrivate));
  readonly search: Searcher['search'] = (request) => this.ask((searcher) => searcher.search(request));
  readonly complete: Searcher['complete'] = (request) => this.ask((searcher) => searcher.complete(request));
  readonly page: Searcher['page'] = (...request) => this.ask((searcher) => searcher.page(...request));

  get concurrency(): number | undefined {
    return this.live?.searcher.concurrency;
  }

  get synonyms(): SearchSettings['synonyms'] {
    return this.live?.settings.synonyms;
  }

  /** Resolves when searches use the settings as they are now. */
  reload(): Promise<void> {
    this.checkedAt = performance.now();
    const check = this.checking.then(async () => {
      const settings = await this.readSettings();
      const old = this.live;
      if (isDeepStrictEqual(settings, old?.settings)) return;
      this.live = { settings, searcher: await this.open(settings), calls: new Set() };
      if (old) void Promise.allSettled(old.calls).then(() => old.searcher.close());
    });
    this.checking = check.catch(() => undefined);
    return check;
  }

  /** The next call opens a searcher anew. */
  async close(): Promise<void> {
    await this.checking;
    const { live } = this;
    this.live = undefined;
    await live?.searcher.close();
  }

  private async ask<Answer>(call: (searcher: Searcher) => Promise<Answer>): Promise<Answer> {
    // Where the new settings cannot be used, the searcher that there is goes on.
    if (this.live && performance.now() - this.checkedAt > CHECK_INTERVAL_MS) await this.reload().catch(() => undefined);
    while (!this.live) await this.reload();
    const { searcher, calls } = this.live;
    const answer = call(searcher);
    calls.add(answer);
    return answer.finally(() => calls.delete(answer));
  }
}
