import type { Commit } from '../frontier/Frontier.js';
import type { SeedChange } from '../plan/CrawlPlan.js';
import type { Errand } from './Errand.js';

type Correspondence = Pick<Commit, 'seedChanges' | 'errands' | 'errandsDone'>;

/** The hosts whose URLs this crawler may change, and what it has to tell the other crawlers with its next commit. */
export class Holdings {
  /** It holds every host, as the one crawler of a data folder always does. */
  isAlone = false;
  /** Each with the time that it came. Unused while the crawler is alone. */
  readonly hosts = new Map<string, number>();
  /** The store may hold this many pages before this crawler must ask again. */
  pageCeiling = Infinity;
  seedChanges: SeedChange[] = [];
  private errands = new Map<string, Errand[]>();
  private errandsDone = new Map<string, number>();

  holds(host: string): boolean {
    return this.isAlone || this.hosts.has(host);
  }

  send(host: string, errand: Errand): void {
    if (!this.errands.get(host)?.push(errand)) this.errands.set(host, [errand]);
  }

  markDone(host: string, errands: number): void {
    if (errands > 0) this.errandsDone.set(host, errands);
  }

  get hasNews(): boolean {
    return this.errands.size + this.errandsDone.size + this.seedChanges.length > 0;
  }

  takeNews(): Correspondence {
    const { seedChanges, errands, errandsDone } = this;
    [this.seedChanges, this.errands, this.errandsDone] = [[], new Map<string, Errand[]>(), new Map<string, number>()];
    return { seedChanges, errands, errandsDone };
  }
}
