import PQueue from 'p-queue';
import { type DataFolder, type LogRecord, PageLogReader, PageLogWriter } from '../../common/index.js';
import { type CrawlPlan, EMPTY_PLAN } from '../plan/CrawlPlan.js';
import { type Proposal, PROPOSAL_PREFIX } from '../refresh/Proposal.js';
import { ScopeRules } from '../scope/ScopeRules.js';
import { type CrawlDatabase, openCrawlDatabase } from './CrawlDatabase.js';
import { Frontier } from './Frontier.js';
import { Tallies } from './Tallies.js';
import type { UrlState } from './UrlState.js';
import { STATE_PREFIX, UrlTable } from './UrlTable.js';

const SHOW_INTERVAL_MS = 250;

/** Work that takes many commits, and is taken up again after a crash. */
export interface Chores {
  refresh?: 'queueing' | 'visiting';
  /** The plan has changed since the parked URLs were judged. */
  rejudge?: boolean;
  /** The log has lost records, whose pages must be fetched again. */
  repair?: boolean;
  /** The log holds records that it should give up. */
  reclaim?: boolean;
}

/**
 * All that a crawl keeps: its database and the page log. Only one process can have it open.
 *
 * A commit syncs the log, then writes the database, then moves the log's synced mark. The database write is the
 * moment of truth: on opening, records beyond it are cut off unseen, and records before it are published.
 */
export class CrawlStore {
  readonly frontier: Frontier;
  readonly urls: UrlTable;
  readonly reader: PageLogReader;
  private currentRules: ScopeRules;
  private readonly writes = new PQueue({ concurrency: 1 });
  private failure?: Error;
  private hasUnshownRecords = false;
  private shownAt = -Infinity;

  private constructor(
    readonly data: DataFolder,
    readonly database: CrawlDatabase,
    readonly tallies: Tallies,
    private readonly log: PageLogWriter,
  ) {
    this.frontier = new Frontier(database);
    this.urls = new UrlTable(database, this.frontier, tallies, log);
    this.reader = new PageLogReader(data);
    this.currentRules = new ScopeRules(database.get<CrawlPlan>('plan') ?? EMPTY_PLAN);
    if (log.lostRecords) this.setChores({ repair: true });
  }

  static async open(data: DataFolder, logFileBytes?: number): Promise<CrawlStore> {
    // A log of an unknown version is refused before LevelDB touches anything.
    const database = await openCrawlDatabase(data, new PageLogReader(data).position()?.lastSequence ?? 0);
    try {
      const committedSequence = database.get<number>('sequence') ?? 0;
      const tallies = await Tallies.load(database);
      return new CrawlStore(
        data,
        database,
        tallies,
        await PageLogWriter.open(data, { committedSequence, fileBytes: logFileBytes }),
      );
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  get rules(): ScopeRules {
    return this.currentRules;
  }

  setPlan(plan: CrawlPlan): void {
    if (JSON.stringify(plan) === JSON.stringify(this.rules.plan)) return;
    this.currentRules = new ScopeRules(plan);
    this.database.put('plan', plan);
    this.setChores({ rejudge: true });
  }

  get chores(): Chores {
    return this.database.get<Chores>('chores') ?? {};
  }

  setChores(changes: Partial<Chores>): void {
    this.database.put('chores', { ...this.chores, ...changes });
  }

  /** Makes every change so far durable and visible. Once a commit has failed, all later ones do. */
  commit(): Promise<void> {
    return this.write(() => this.save().then(() => this.show()));
  }

  /** The same for a commit that another follows at once. Readers may have to wait for that one. */
  commitInStream(): Promise<void> {
    return this.write(async () => {
      await this.save();
      if (performance.now() - this.shownAt >= SHOW_INTERVAL_MS) await this.show();
    });
  }

  /** Visits the current state of each URL that has a key with the prefix, and commits as it goes. */
  async forEachUrl(visit: (key: string, state: UrlState) => void, prefix = STATE_PREFIX): Promise<void> {
    await this.commit();
    for await (const entries of this.database.scan(prefix)) {
      for (const [key] of entries) {
        const state = this.urls.get(key);
        if (state) visit(key, state);
      }
      await this.commit();
    }
  }

  /** Gives up superseded records, and erases those of removed pages. */
  async reclaimSpace(): Promise<void> {
    await this.commit();
    await this.write(() => this.log.reclaim((record) => this.fateOf(record)));
    this.setChores({ reclaim: undefined });
    await this.commit();
  }

  /** For the end of a run, when no more pages will join the log's last file. */
  async repack(): Promise<void> {
    await this.commit();
    await this.write(() => this.log.repack('all'));
  }

  /** Makes sure that the changes since the last commit are never written. */
  abandon(reason: Error): void {
    this.failure ??= reason;
  }

  /** Uncommitted changes are dropped. */
  async close(): Promise<void> {
    await this.writes.onIdle();
    await this.log.close().finally(() => this.database.close());
  }

  /** Only what is committed may count, or a crash could leave a page with neither its old record nor its new one. */
  private fateOf({ kind, key, sequence }: LogRecord): 'keep' | 'drop' | 'erase' {
    const state = this.database.getCommitted<UrlState>(STATE_PREFIX + key);
    if (sequence === state?.entrySequence || sequence === state?.outcomeSequence) return 'keep';
    if (kind !== 'page') return 'drop';
    if (state?.status === 'removed') return 'erase';
    const proposal = this.database.getCommitted<Proposal>(PROPOSAL_PREFIX + key);
    return proposal?.kind === 'change' && proposal.previous?.sequence === sequence ? 'keep' : 'drop';
  }

  private async save(): Promise<void> {
    if (this.database.uncommittedChanges === 0) return;
    this.hasUnshownRecords ||= this.database.get('sequence') !== this.log.lastSequence;
    this.database.put('sequence', this.log.lastSequence);
    this.tallies.prepareCommit();
    const announceEntries = this.frontier.prepareCommit();
    const writeDatabase = this.database.prepareCommit();
    await this.log.sync();
    await writeDatabase();
    announceEntries();
  }

  private async show(): Promise<void> {
    if (!this.hasUnshownRecords) return;
    await this.log.publish();
    this.hasUnshownRecords = false;
    this.shownAt = performance.now();
    await this.log.repack('sealed');
  }

  private write(work: () => Promise<void>): Promise<void> {
    return this.writes.add(async () => {
      if (this.failure) throw this.failure;
      await work().catch((error: Error) => Promise.reject((this.failure = error)));
    });
  }
}
