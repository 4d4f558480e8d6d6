import {
  ANALYZER_VERSION,
  type ContentSelectors,
  DamagedDataError,
  type DataFolder,
  EXTRACTOR_VERSION,
  type LogPosition,
  type LogRecord,
  type PageLogReader,
} from '../../common/index.js';
import type { PackedPage } from '../building/readPage.js';
import type { Workers } from '../building/Workers.js';
import { type Manifest, manifestFile } from '../format/manifest.js';
import { LinkFileWriter } from '../links/LinkFileWriter.js';
import { LinkPass } from '../links/LinkPass.js';
import { chooseMerge, type MergeGoal } from '../merging/mergePolicy.js';
import { IndexDraft } from './IndexDraft.js';
import { LogSurvey } from './LogSurvey.js';
import { Pacer } from './Pacer.js';
import { SegmentPipeline } from './SegmentPipeline.js';
import { TemplateLearner } from './TemplateLearner.js';

export interface IndexProgress {
  step: 'reading' | 'indexing' | 'merging' | 'linking';
  /** Pages indexed in this run, of `total`. */
  done: number;
  total: number;
}

export interface UpdateOptions {
  /** Start again from the stored pages. The old index serves until the new one is complete. */
  rebuild?: boolean;
  /** Rewrite whatever still holds deleted pages, so that nothing of them stays on disk. */
  purge?: boolean;
  /** Aborting it stops the run soon, with its reason. What was published stays, and the next run goes on from there. */
  signal?: AbortSignal;
  onProgress?: (progress: IndexProgress) => void;
}

export interface IndexReport {
  /** How many the index now holds. */
  pages: number;
  /** Pages that were new, changed, or indexed again because their site's template changed. */
  indexed: number;
  removed: number;
  segments: number;
  /** The index holds the page log up to this record. */
  sequence: number;
  /** An earlier index was replaced, on request or because something that shaped it has changed. */
  rebuilt: boolean;
  /** A line for each stored page that had to be skipped or cut short. */
  problems: string[];
}

export interface UpdateSetting {
  data: DataFolder;
  log: PageLogReader;
  position: LogPosition;
  workers: Workers;
  selectors: ContentSelectors;
  batchBytes: number;
}

/** One run of the indexer, from the published manifest to the end of the page log. */
export class IndexUpdate {
  private readonly fingerprint: string;
  private readonly published?: Manifest;
  /** The manifest that this run builds on. */
  private readonly base?: Manifest;
  private readonly pacer: Pacer;
  private readonly draft: IndexDraft;
  private readonly problems = new Set<string>();
  private readonly progress: IndexProgress = { step: 'reading', done: 0, total: 0 };
  private removed = 0;

  constructor(
    private readonly setting: UpdateSetting,
    private readonly options: UpdateOptions,
  ) {
    const { data, position, selectors } = setting;
    this.fingerprint = JSON.stringify([ANALYZER_VERSION, EXTRACTOR_VERSION, selectors.keep, selectors.drop]);
    const published = (this.published = readManifest(data, options.rebuild));
    const fits =
      published?.fingerprint === this.fingerprint &&
      published.logId === position.id &&
      published.sequence <= position.lastSequence;
    this.base = fits && !options.rebuild ? published : undefined;
    this.pacer = new Pacer(options.signal);
    this.draft = new IndexDraft(data, published, this.base !== undefined);
  }

  /** Without `finishes`, new pages are published with a default rank, and the rest is left for a later run. */
  async run(finishes: boolean): Promise<IndexReport> {
    const { draft, base, options, problems } = this;
    const sequence = this.setting.position.lastSequence;
    const rebuilt = this.published !== undefined && !base;
    try {
      await draft.sweep();
      this.report('reading');
      const survey = await LogSurvey.of(this.newRecords(), this.pacer);
      const hasDebris = options.purge && draft.segments.some((segment) => segment.deletedCount > 0);
      const isSettled = survey.isEmpty && !hasDebris && (base?.isFinished || (base !== undefined && !finishes));
      if (isSettled) {
        if (sequence > base.sequence) await this.publish(sequence, base.isFinished);
      } else {
        const isThorough = finishes || rebuilt || survey.erases;
        await this.index(survey, isThorough);
        if (isThorough) await this.finish(options.purge || survey.erases ? 'purge' : 'finish');
        await this.publish(sequence, isThorough);
      }
      const counts = { pages: draft.pages, indexed: this.progress.done, removed: this.removed };
      return { ...counts, segments: draft.segments.length, sequence, rebuilt, problems: [...problems] };
    } finally {
      draft.close();
    }
  }

  private async index(survey: LogSurvey, isThorough: boolean): Promise<void> {
    const { draft, pacer } = this;
    const { log, workers, selectors, batchBytes } = this.setting;
    const pagesBefore = draft.pages;
    survey.forEachGone((key) => draft.delete(key));
    this.removed = pagesBefore - draft.pages;
    const aliases = survey.update(draft.aliases);
    if (aliases !== draft.aliases) await draft.setAliases(aliases);
    const stale = await new TemplateLearner(draft, survey, log, selectors, pacer).learn(isThorough);
    this.progress.total = stale.length + survey.pageCount;
    this.report('indexing');

    const pipeline = new SegmentPipeline(draft, workers, selectors, batchBytes, {
      onWritten: (pages) => this.afterBatch(pages),
      onProblem: (problem) => this.problems.add(problem),
    });
    for (const sequence of stale) {
      // A record that is gone was superseded, and the page is replaced when its successor is read.
      const record = log.get(sequence);
      if (record?.kind === 'page') await pipeline.add(record);
      await pacer.pause();
    }
    for (const record of this.newRecords()) {
      if (record.kind === 'page' && survey.isFinal(record.key, record.sequence)) await pipeline.add(record);
      await pacer.pause();
    }
    await pipeline.drain();
  }

  private async afterBatch(pages: PackedPage[]): Promise<void> {
    this.progress.done += pages.length;
    this.report('indexing');
    await this.merge('busy');
    // Stale pages come first and have older sequences, so no checkpoint shows a template that some page lacks.
    const { sequence } = pages[pages.length - 1];
    const replacesAnother = this.published && !this.base;
    const isLast = this.progress.done === this.progress.total;
    if (!replacesAnother && !isLast && sequence > (this.base?.sequence ?? 0)) await this.publish(sequence, false);
  }

  private async finish(goal: MergeGoal): Promise<void> {
    await this.merge(goal);
    this.report('linking');
    const { draft, pacer, setting } = this;
    await new LinkPass(draft, new LinkFileWriter(draft, setting.workers, pacer, setting.batchBytes), pacer).run();
  }

  private async merge(goal: MergeGoal): Promise<void> {
    const { draft } = this;
    draft.dropEmptySegments();
    for (;;) {
      // Link data goes by document number, so a segment that has it is merged only just before a link pass.
      const group = chooseMerge(goal === 'busy' ? draft.segments.filter(({ links }) => !links) : draft.segments, goal);
      if (group.length === 0) return;
      this.report('merging');
      await draft.merge(group, this.pacer);
    }
  }

  private newRecords(): Iterable<LogRecord> {
    return this.setting.log.read({
      after: this.base?.sequence,
      through: this.setting.position.lastSequence,
      onDamage: ({ path, offset }) =>
        this.problems.add(
          `Skipped a damaged record at byte ${offset} of ${path}. Run crawl with --refresh to fetch it again.`,
        ),
    });
  }

  private publish(sequence: number, isFinished: boolean): Promise<void> {
    return this.draft.publish({ fingerprint: this.fingerprint, logId: this.setting.position.id, sequence, isFinished });
  }

  private report(step: IndexProgress['step']): void {
    this.progress.step = step;
    this.options.onProgress?.({ ...this.progress });
  }
}

/** A manifest of an unknown version is refused even for a rebuild, since a newer Dowser may still need that index. */
function readManifest(data: DataFolder, toleratesDamage = false): Manifest | undefined {
  try {
    return manifestFile(data).read();
  } catch (error) {
    if (toleratesDamage && error instanceof DamagedDataError) return undefined;
    throw error;
  }
}
