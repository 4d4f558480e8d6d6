import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import {
  compareText,
  DiskFileSystem,
  hashText,
  type IndexStatus,
  readMeta,
  requestReindex,
  writeMeta,
} from '../../common/index.js';
import { LinkPass } from '../signals/links/LinkPass.js';
import { SiteAnalysis } from '../signals/SiteAnalysis.js';
import { Pacer } from '../support/Pacer.js';
import { Spill } from '../support/Spill.js';
import { findStale } from './findStale.js';
import type { IndexingSetting } from './IndexingService.js';
import { PageTable } from './PageTable.js';
import { publishDuplicateGroups } from './publishDuplicateGroups.js';
import { publishRanks } from './publishRanks.js';
import { publishSignalValues } from './publishSignalValues.js';
import { publishTemplates } from './publishTemplates.js';
import { reviseIndexConfig } from './reviseIndexConfig.js';
import { StoredPages } from './StoredPages.js';

/** The job has long synchronous steps, so it may be silent for this many lease times. */
const LOCK_LEASES = 4;
const TOP_PAGES = 10;
const MAX_HOSTS = 1000;

/** What the last ranking job found. It is kept in the page store, as `ranking`. */
export interface RankingRecord extends Pick<IndexStatus, 'hosts' | 'topPages' | 'updatedAt'> {
  /** The store's count of changes when it began. */
  changes: number;
  /** The index has all that it published. */
  isSettled: boolean;
}

/**
 * Works out all that depends on other pages, and publishes it in the page store. It then has the indexers build again
 * each document that differs from the store, which is also how an index is rebuilt, and how a lost one comes back.
 */
export class RankingJob {
  private readonly pacer: Pacer;
  private ranked?: { pages: StoredPages; linkPass: LinkPass; record: RankingRecord };
  /** Removes the scratch files of the link pass, which last as long as the lock, since a signal may read the links. */
  private cleanUp?: () => Promise<void>;

  constructor(
    private readonly setting: IndexingSetting,
    private readonly signal?: AbortSignal,
  ) {
    this.pacer = new Pacer(signal);
  }

  /** Does the work unless another process is at it. The lock goes with the connection, so a dead process frees it. */
  ifFree(work: () => Promise<void>): Promise<boolean> {
    const { sql, settings } = this.setting.cluster;
    const name = `dowser-ranking-${hashText(sql.address.path)}`;
    return sql.withSession(async (session) => {
      const [{ isLocked }] = await session.query<{ isLocked: number }>('SELECT GET_LOCK(?, 0) AS isLocked', name);
      if (isLocked !== 1) return false;
      // The server ends the connection of a process that is frozen or cut off.
      const seconds = Math.ceil(settings.leaseTime * LOCK_LEASES);
      await session.query('SET SESSION wait_timeout = ?', seconds);
      const pings = setInterval(() => void session.query('DO 0').catch(() => undefined), settings.leaseTime * 500);
      await work().finally(() => {
        clearInterval(pings);
        return this.cleanUp?.();
      });
      await session.query('SET SESSION wait_timeout = DEFAULT');
      await session.query('DO RELEASE_LOCK(?)', name);
      return true;
    });
  }

  /** Whether the store has changed since the last job, or the index has not caught up with that. */
  async isDue(): Promise<boolean> {
    const { sql } = this.setting.cluster;
    const record = await readMeta<RankingRecord>(sql, 'ranking');
    return !record?.isSettled || record.changes !== (await readMeta(sql, 'changes'));
  }

  /** Templates, PageRank, link text and average lengths. Resolves to whether an earlier index is to be replaced. */
  async rank(rebuild: boolean): Promise<boolean> {
    const { pacer } = this;
    const { cluster, index, selectors, builder } = this.setting;
    const { sql } = cluster;
    const changes = (await readMeta<number>(sql, 'changes')) as number;
    const last = await readMeta<RankingRecord>(sql, 'ranking');
    const table = await PageTable.read(sql, this.signal);
    const pages = new StoredPages(table, sql, index, selectors);
    await publishTemplates(sql, pages, selectors, pacer);
    const linkPass = await this.openLinkPass(pages);
    const isCurrent = last?.changes === changes && !rebuild;
    if (!isCurrent) await publishRanks(sql, pages, linkPass, pacer);
    const summary = isCurrent ? last : await this.summarise(table, (await linkPass.findings()).ranks);
    const isReplaced = await reviseIndexConfig(sql, table, { selectors, builder, rebuild }, pacer);
    this.ranked = { pages, linkPass, record: { ...summary, changes, isSettled: false } };
    await writeMeta(sql, 'ranking', this.ranked.record);
    return isReplaced;
  }

  /** After `rank`: finds the duplicate groups and the other signals, and queues what is stale. Resolves to how many documents are. */
  async reconcile(): Promise<number> {
    const { cluster, index, weighing } = this.setting;
    const { sql, rabbit } = cluster;
    const { pages, linkPass, record } = this.ranked as NonNullable<typeof this.ranked>;
    // What is still in a queue need not be asked for again.
    const waiting = await rabbit.lag('reindex');
    if (waiting > 0) return waiting;
    const isFed = (await rabbit.lag('index')) === 0;
    await index.refresh();
    // Duplicates are found among the pages that are indexed by now, and signals may build on them.
    const site = new SiteAnalysis(pages, linkPass, this.pacer);
    await publishDuplicateGroups(sql, pages.table, await site.duplicateGroups(), this.pacer);
    await publishSignalValues(sql, pages.table, await site.allValues(), this.pacer);
    let count = 0;
    for await (const { behind, outdated } of findStale(sql, index, weighing)) {
      count += behind.length + outdated.length;
      const ids = isFed ? [...behind, ...outdated] : outdated;
      await requestReindex(rabbit, ids);
      await this.pacer.pause();
    }
    if (count === 0) await writeMeta(sql, 'ranking', { ...record, isSettled: true });
    return count;
  }

  private async openLinkPass(pages: StoredPages): Promise<LinkPass> {
    const folder = await mkdtemp(join(tmpdir(), 'dowser-links-'));
    let files = 0;
    const newSpill = (budget: number): Spill => new Spill(new DiskFileSystem(), join(folder, `${files++}`), budget);
    const linkPass = new LinkPass(pages, newSpill, this.pacer);
    this.cleanUp = () => linkPass.discard().finally(() => rm(folder, { recursive: true, force: true }));
    return linkPass;
  }

  private async summarise(
    pages: PageTable,
    ranks: Float32Array,
  ): Promise<Pick<RankingRecord, 'hosts' | 'topPages' | 'updatedAt'>> {
    const hosts = pages.hostNames.map((host) => ({ host, pages: 0, pageRank: 0 }));
    ranks.forEach((rank, page) => {
      hosts[pages.hosts[page]].pages++;
      hosts[pages.hosts[page]].pageRank += rank;
    });
    hosts.sort((a, b) => b.pageRank - a.pageRank || compareText(a.host, b.host));
    const topPages = await this.setting.cluster.sql.query<RankingRecord['topPages'][number]>(
      `SELECT url, title, page_rank AS pageRank FROM (SELECT id, page_rank FROM ranks ORDER BY page_rank DESC LIMIT ${TOP_PAGES}) top
        JOIN pages USING (id) ORDER BY page_rank DESC`,
    );
    return { hosts: hosts.slice(0, MAX_HOSTS), topPages, updatedAt: Date.now() };
  }
}
