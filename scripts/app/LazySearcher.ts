import type { Searcher } from '../../interface/index.js';

/** Gets its searcher when it is first asked, which may take a rebuild of the index. After a failure it tries again. */
export class LazySearcher implements Searcher {
  private opening?: Promise<Searcher>;

  constructor(private readonly open: () => Promise<Searcher>) {}

  readonly state: Searcher['state'] = async (seesPrivate) => (await this.searcher()).state(seesPrivate);
  readonly search: Searcher['search'] = async (request) => (await this.searcher()).search(request);
  readonly complete: Searcher['complete'] = async (request) => (await this.searcher()).complete(request);
  readonly page: Searcher['page'] = async (...request) => (await this.searcher()).page(...request);

  /** The next call gets a searcher anew. */
  reset(): void {
    this.opening = undefined;
  }

  private searcher(): Promise<Searcher> {
    return (this.opening ??= this.open().catch((error) => {
      this.reset();
      throw error;
    }));
  }
}
