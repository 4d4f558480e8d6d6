import {
  type ContentSelectors,
  DEFAULT_MODEL,
  EXTRACTORS,
  fullModelName,
  type ModelOptions,
  type ModelPin,
  openEmbedder,
  PageRefusedError,
  type Passage,
  type PassageEmbedder,
  PASSAGES_VERSION,
  passagesOf,
  pause,
  pinModel,
  quantise,
} from '../../common/index.js';
import { readPage } from '../embedded/building/readPage.js';
import type { ListedPage, PageListing, VectorStore, VectorWriter } from './VectorStore.js';

const PUBLISH_INTERVAL_MS = 3000;
/** Listing and publishing take longer as the index grows, and get about one part in this many of the time. */
const OVERHEAD_SPACING = 20;
const OTHERS_POLL_MS = 500;
const PAGES_A_THREAD = 2;

export interface VectorSettings {
  /** Undefined keeps it on or off, as it was. */
  semantic?: boolean;
  model?: string;
  threads: number;
  selectors: ContentSelectors;
}

export interface VectorProgress {
  pages: number;
  of: number;
  /** Undefined until some work has been timed. */
  secondsLeft?: number;
}

export interface VectorOptions extends ModelOptions {
  onProgress?: (progress: VectorProgress) => void;
}

export interface VectorReport {
  model: string;
  /** Pages that got their vectors in this run. */
  pages: number;
  /** Passages that the model was run on. The others had a vector already. */
  embedded: number;
}

/** Where models come from. Tests put their own in its place. */
export interface Models {
  pin: typeof pinModel;
  open: typeof openEmbedder;
}

/** Keeps the vectors in step with the stored pages. In a folder, the caller sees to it that only one runs. */
export class VectorIndexer {
  constructor(
    private readonly pages: PageListing,
    private readonly store: VectorStore,
    private readonly settings: VectorSettings,
    private readonly models: Models = { pin: pinModel, open: openEmbedder },
  ) {}

  /** Embeds what has no vectors yet, also pages that are stored meanwhile. Undefined if search by meaning is off. */
  async update(options: VectorOptions = {}): Promise<VectorReport | undefined> {
    const { semantic, model } = this.settings;
    if (semantic === false) return void (await this.store.clear());
    const wanted = await this.store.wantedModel();
    if (!semantic && !wanted && model === undefined) return undefined;

    const name = model === undefined ? (wanted?.name ?? DEFAULT_MODEL) : fullModelName(model);
    // A folder that is named again may have new files in it.
    const isPinned = wanted?.name === name && (wanted.revision !== undefined || model === undefined);
    const pin = isPinned ? wanted : await this.models.pin(name, options);
    let embedder: Promise<PassageEmbedder> | undefined;
    const embed = async (text: string): Promise<Float32Array> =>
      (await (embedder ??= this.models.open(pin, this.settings.threads, options))).embed(text);
    try {
      // A model that does not work must not be remembered.
      if (JSON.stringify(pin) !== JSON.stringify(wanted)) await embed('test');
      return await this.withWriter(pin, (writer) => this.fill(writer, pin, embed, options));
    } finally {
      await embedder?.then(
        (opened) => opened.close(),
        () => undefined,
      );
    }
  }

  /** Erases the vectors of pages that are no longer stored. It needs no model. */
  async purge(): Promise<void> {
    const wanted = await this.store.wantedModel();
    if (wanted) await this.withWriter(wanted, (writer) => this.plan(writer));
  }

  private async withWriter<Result>(pin: ModelPin, work: (writer: VectorWriter) => Promise<Result>): Promise<Result> {
    const recipe = JSON.stringify([PASSAGES_VERSION, EXTRACTORS.fingerprint, this.settings.selectors]);
    const writer = await this.store.open(pin, recipe);
    return work(writer).finally(() => writer.close());
  }

  private async plan(writer: VectorWriter): Promise<{ stamp: string; waiting: ListedPage[] }> {
    const stamp = await this.pages.stamp();
    return { stamp, waiting: (await writer.keepOnly(await this.pages.list(), stamp)).reverse() };
  }

  private async fill(
    writer: VectorWriter,
    pin: ModelPin,
    embed: PassageEmbedder['embed'],
    { signal, onProgress }: VectorOptions,
  ): Promise<VectorReport> {
    const report = { model: pin.name, pages: 0, embedded: 0 };
    const embedPassage = async ({ text }: Passage): Promise<Int8Array> => {
      const vector = quantise(await embed(text));
      report.embedded++;
      return vector;
    };
    const startedAt = performance.now();
    let [{ stamp, waiting }, doneSize, intervalMs] = [await this.plan(writer), 0, PUBLISH_INTERVAL_MS];
    for (let awaitsOthers = false; waiting.length > 0;) {
      const until = performance.now() + intervalMs;
      const work = async (): Promise<void> => {
        for (let page; performance.now() < until && !signal?.aborted && (page = waiting.pop()); doneSize += page.size) {
          if (await this.embedPage(writer, page, embedPassage, signal)) report.pages++;
          else awaitsOthers = true;
        }
      };
      const results = await Promise.allSettled(Array.from({ length: this.settings.threads * PAGES_A_THREAD }, work));
      const pausedAt = performance.now();
      await writer.publish(false);
      signal?.throwIfAborted();
      for (const result of results) if (result.status === 'rejected') throw result.reason;
      // An indexer that had taken a page on may have died.
      const looksAgain = waiting.length === 0 && awaitsOthers;
      if (looksAgain) await pause(OTHERS_POLL_MS, signal);
      if (looksAgain || stamp !== (await this.pages.stamp()))
        [{ stamp, waiting }, awaitsOthers] = [await this.plan(writer), false];
      intervalMs = Math.max(PUBLISH_INTERVAL_MS, (performance.now() - pausedAt) * OVERHEAD_SPACING);
      const leftSize = waiting.reduce((sum, { size }) => sum + size, 0);
      const secondsLeft = doneSize > 0 ? ((performance.now() - startedAt) * leftSize) / doneSize / 1000 : undefined;
      onProgress?.({ pages: report.pages, of: report.pages + waiting.length, secondsLeft });
    }
    await writer.publish(true);
    return report;
  }

  private embedPage(
    writer: VectorWriter,
    page: ListedPage,
    embed: (passage: Passage) => Promise<Int8Array>,
    signal?: AbortSignal,
  ): Promise<boolean> {
    return writer.claim(page, async () => {
      const record = await this.pages.read(page);
      const document =
        record &&
        (await readPage(record, this.settings.selectors).catch((error: Error) =>
          error instanceof PageRefusedError ? undefined : Promise.reject(error),
        ));
      await writer.put(page, document ? passagesOf(document.metadata, document.blocks) : [], (passage) => {
        signal?.throwIfAborted();
        return embed(passage);
      });
    });
  }
}
