import PQueue from 'p-queue';
import {
  allOver,
  BATCH_BYTES,
  type Cluster,
  type ContentSelectors,
  decodeReindex,
  type LogRecord,
  PageRefusedError,
  QueueConsumer,
  RabbitSubscription,
  type RetryOptions,
  ServiceError,
  SqlPageStore,
  unpackedBytes,
} from '../../common/index.js';
import { FIELD_COUNT } from '../embedded/format/fields.js';
import type { DocumentBuilder } from '../opensearch/DocumentBuilder.js';
import { documentId, type Weighing } from '../opensearch/documents.js';
import type { IndexedUrl, PageIndex } from '../opensearch/PageIndex.js';
import { Pacer } from '../support/Pacer.js';
import { firstIndexConfig, pageStamp, configStamp, readIndexConfig } from './indexConfig.js';
import { readPageSignals } from './pageSignals.js';
import { TranslationGuesser } from './TranslationGuesser.js';

const BATCH_RECORDS = 64;
/** While OpenSearch works on some batches, the next is built. */
const BATCHES_AT_ONCE = 3;

export interface IndexingSetting {
  cluster: Cluster;
  index: PageIndex;
  /** One for the whole process, since it analyses each distinct word only once. */
  builder: DocumentBuilder;
  selectors: ContentSelectors;
  weighing: Weighing;
  notify?: RetryOptions['notify'];
}

/** Subscribes to the page topic, and to the pages that the ranking job names, and writes their documents. */
export class IndexingService {
  /** Pages written, and those among them that the index did not have. */
  readonly counts = { indexed: 0, created: 0 };
  /** A line for each page that was skipped or cut short. */
  readonly problems = new Set<string>();
  onWritten: () => void = () => {};
  /** Batches that took turns page by page would all be ready at once, and leave OpenSearch idle until then. */
  private readonly building = new PQueue({ concurrency: 1 });
  private readonly pacer = new Pacer();
  private readonly topic: RabbitSubscription;
  private readonly reindex: QueueConsumer<Buffer>;
  private readonly store: SqlPageStore;

  constructor(
    private readonly setting: IndexingSetting,
    private readonly ensureIndex: () => Promise<void>,
  ) {
    const { cluster, notify } = setting;
    this.topic = new RabbitSubscription(cluster.rabbit, 'index', notify, BATCHES_AT_ONCE);
    this.reindex = new QueueConsumer(
      cluster.rabbit,
      'reindex',
      { decode: decodeReindex, bytesOf: () => 0 },
      notify,
      BATCHES_AT_ONCE,
    );
    this.store = new SqlPageStore(cluster.sql);
  }

  /**
   * Indexes what waits now. A page that joins a duplicate group would be written twice. So if the index is new, and the
   * caller will reconcile it next, a likely translation is held back until then.
   */
  async drain(signal?: AbortSignal, isFirstFill = false): Promise<void> {
    const patience = { signal, notify: this.setting.notify };
    const translations = isFirstFill ? new TranslationGuesser() : undefined;
    await this.topic.drainPatiently((records) => this.write(records, translations), patience);
    await this.reindex.drainPatiently((ids) => this.writeStored(ids), patience);
  }

  async follow(finish: AbortSignal, signal?: AbortSignal): Promise<void> {
    const patience = { signal, notify: this.setting.notify };
    await allOver([
      this.topic.follow((records) => this.write(records), finish, patience),
      this.reindex.follow((ids) => this.writeStored(ids), finish, patience),
    ]);
  }

  private async writeStored(ids: Buffer[]): Promise<void> {
    let batch: LogRecord[] = [];
    let bytes = 0;
    for await (const record of this.store.entries(ids)) {
      bytes += unpackedBytes(record);
      if (batch.push(record) < BATCH_RECORDS && bytes < BATCH_BYTES) continue;
      await this.write(batch);
      [batch, bytes] = [[], 0];
    }
    await this.write(batch);
  }

  private async write(records: readonly LogRecord[], translations?: TranslationGuesser): Promise<void> {
    const { index } = this.setting;
    const urls = await this.documentsOf(records, translations);
    const results = await index.write(urls).catch(async (error: Error) => {
      // The index may have been deleted, and is then filled again from the store.
      if (error instanceof ServiceError) await this.ensureIndex();
      throw error;
    });
    for (const [at, result] of results.entries()) {
      const { id, version, document, key } = urls[at];
      if (typeof result === 'object') {
        this.problems.add(`${key} was skipped. ${result.refusal}`);
        await index.write([{ id, version, document: { kind: 'none', stamp: document.stamp } }]);
      } else if (result !== 'outdated' && document.kind === 'page') {
        this.counts.indexed++;
        if (result === 'created') this.counts.created++;
      }
    }
    this.onWritten();
  }

  private async documentsOf(
    records: readonly LogRecord[],
    translations?: TranslationGuesser,
  ): Promise<(IndexedUrl & { key: string })[]> {
    const { cluster, builder, selectors, weighing } = this.setting;
    const pages = records.filter((record) => record.kind === 'page');
    const config = (await readIndexConfig(cluster.sql)) ?? firstIndexConfig(selectors);
    const models = weighing.models(config.averageLengths, config.averageLengths[FIELD_COUNT]);
    const pageSignals = await readPageSignals(cluster.sql, pages);
    const urls: (IndexedUrl & { key: string })[] = [];
    const build = async (record: LogRecord): Promise<void> => {
      const { key, sequence: version } = record;
      const add = (document: IndexedUrl['document'], analysed?: Uint8Array): unknown =>
        urls.push({ key, id: documentId(key), version, document, analysed });
      if (record.kind === 'alias') add({ kind: 'alias', stamp: 0, target: documentId(record.target) });
      if (record.kind === 'deletion') add({ kind: 'none', stamp: 0 });
      if (record.kind !== 'page') return;
      const signals = pageSignals[pages.indexOf(record)];
      const stamp = pageStamp(configStamp(config, weighing), signals.stamps);
      try {
        const { fields, analysed, isCutShort } = await builder.build(
          record,
          signals,
          config.selectors,
          models,
          translations?.isLikely(record.header.url),
        );
        if (isCutShort) this.problems.add(`${record.header.url} is very long, so its end is not fully searchable.`);
        // No page has the stamp 0, so one that is held back counts as stale.
        add(analysed ? { kind: 'page', stamp, ...fields } : { kind: 'none', stamp: 0, ...fields }, analysed);
      } catch (error) {
        if (!(error instanceof PageRefusedError)) throw error;
        this.problems.add(`${record.header.url} was skipped, since ${error.message}.`);
        add({ kind: 'none', stamp });
      }
      await this.pacer.pause();
    };
    await this.building.add(async () => {
      for (const record of records) await build(record);
    });
    return urls;
  }
}
