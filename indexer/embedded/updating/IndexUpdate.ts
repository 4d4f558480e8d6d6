import {
  type ContentSelectors,
  DamagedDataError,
  type DataFolder,
  type LogPosition,
  type LogRecord,
  type PageLogReader,
} from '../../../common/index.js';
import { LEAST_BATCH_BYTES, type Workers } from '../building/Workers.js';
import { fingerprintOf, type Manifest, manifestFile } from '../format/manifest.js';
import { LinkFileWriter } from './LinkFileWriter.js';
import { LinkTextInverter } from './LinkTextInverter.js';
import { signalsFingerprint } from '../../signals/siteSignals.js';
import { SegmentPages } from './SegmentPages.js';
import { writeSignals } from './writeSignals.js';
import { chooseMerge, isLastMerge, type MergeGoal } from '../merging/mergePolicy.js';
import type { Segment } from '../reading/Segment.js';
import { IndexDraft } from './IndexDraft.js';
import { LogSurvey } from './LogSurvey.js';
import { Pacer } from '../../support/Pacer.js';
import { PAGE_OVERHEAD, SegmentPipeline } from './SegmentPipeline.js';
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
  /** The index holds the page log up to this record. It is 0 on a cluster. */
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

const NEW_PAGE = 1;
const REPLACEMENT = 2;

/** With about so few batches left, merging waits for the end, where it runs beside the link pass. */
const LAST_BATCHES = 12;

interface Work {
  /** The sequences of indexed pages whose template has changed. */
  stale: number[];
  /** For each new record, by its sequence less that of the base: NEW_PAGE, REPLACEMENT, or 0 if it is not indexed. */
  roles: Uint8Array;
  pageBytes: number;
  isThorough: boolean;
  erases: boolean;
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
    this.fingerprint = fingerprintOf(selectors);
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
      const work = await this.prepare(finishes || rebuilt);
      if (work) {
        await this.index(work);
        if (work.isThorough) await this.finish(options.purge || work.erases ? 'purge' : 'finish');
        await this.publish(sequence, work.isThorough);
      } else if (base && sequence > base.sequence) {
        await this.publish(sequence, hasAllSignals(base));
      }
      const counts = { pages: draft.pages, indexed: this.progress.done, removed: this.removed };
      return { ...counts, segments: draft.segments.length, sequence, rebuilt, problems: [...problems] };
    } finally {
      draft.close();
    }
  }

  /** Deletes what is gone, learns the templates, and tells what is left to do. The survey is let go after that. */
  private async prepare(finishes: boolean): Promise<Work | undefined> {
    const { draft, base, pacer } = this;
    const { log, workers, selectors, position } = this.setting;
    const survey = await LogSurvey.of(this.newRecords(), selectors, pacer);
    const hasDebris = this.options.purge && draft.segments.some((segment) => segment.deletedCount > 0);
    if (base && survey.isEmpty && !hasDebris && (hasAllSignals(base) || !finishes)) return undefined;
    workers.expect(survey.pageBytes);

    const after = base?.sequence ?? 0;
    const roles = new Uint8Array(position.lastSequence - after + 1);
    survey.forEachPage((_host, _key, sequence) => (roles[sequence - after] = NEW_PAGE));
    const pagesBefore = draft.pages;
    draft.deleteWhere((key) => {
      const fate = survey.fateOf(key);
      if (typeof fate === 'number') roles[fate - after] = REPLACEMENT;
      return fate === 'gone';
    });
    this.removed = pagesBefore - draft.pages;
    const aliases = survey.update(draft.aliases);
    if (aliases !== draft.aliases) await draft.setAliases(aliases);
    const { erases, pageBytes, pageCount } = survey;
    const isThorough = finishes || erases;
    const stale = await new TemplateLearner(draft, survey, log, selectors, pacer).learn(isThorough);
    this.progress.total = stale.length + pageCount;
    return { stale, roles, pageBytes: pageBytes + pageCount * PAGE_OVERHEAD, isThorough, erases };
  }

  private async index({ stale, roles, pageBytes, isThorough }: Work): Promise<void> {
    const { draft, pacer } = this;
    const { log, workers, selectors, batchBytes: most } = this.setting;
    this.report('indexing');
    const batchBytes = stale.length > 0 ? most : evenBatchBytes(pageBytes, most, workers.threads);
    const pipeline = new SegmentPipeline(draft, workers, selectors, batchBytes, {
      onWritten: (pages, sequence) => this.afterBatch(pages, sequence, isThorough),
      onProblem: (problem) => this.problems.add(problem),
    });
    // A record that is gone was superseded, and the page is replaced when its successor is read.
    for (const record of log.getEach(stale)) {
      if (record.kind === 'page') await pipeline.add(record, true);
      await pacer.pause();
    }
    for (const record of this.newRecords()) {
      const role = roles[record.sequence - (this.base?.sequence ?? 0)];
      if (record.kind === 'page' && role !== 0) await pipeline.add(record, role === REPLACEMENT);
      if (pacer.isDue) await pacer.pause();
    }
    await pipeline.drain();
  }

  private async afterBatch(pages: number, sequence: number, isThorough: boolean): Promise<void> {
    this.progress.done += pages;
    this.report('indexing');
    const endsSoon = isThorough && this.progress.total - this.progress.done <= pages * LAST_BATCHES;
    if (!endsSoon) await this.merge('busy');
    // Stale pages come first and have older sequences, so no checkpoint shows a template that some page lacks.
    const replacesAnother = this.published && !this.base;
    const isLast = this.progress.done === this.progress.total;
    if (!replacesAnother && !isLast && sequence > (this.base?.sequence ?? 0)) await this.publish(sequence, false);
  }

  private async finish(goal: MergeGoal): Promise<void> {
    const last = await this.merge(goal);
    this.report('linking');
    const { draft, pacer, setting } = this;
    const pages = new SegmentPages([...draft.segments], draft.aliases, setting.log, setting.selectors);
    const inverter = new LinkTextInverter(draft, setting.workers, pacer, setting.batchBytes);
    await writeSignals(draft, pages, new LinkFileWriter(draft, inverter, pacer), last, pacer);
  }

  /** Unless more pages are coming, the last group is left for the link pass, which keeps the threads busy meanwhile. */
  private async merge(goal: MergeGoal): Promise<Segment[]> {
    const { draft } = this;
    draft.dropEmptySegments();
    for (;;) {
      // Link data goes by document number, so a segment that has it is merged only just before a link pass.
      const group = chooseMerge(goal === 'busy' ? draft.segments.filter(({ links }) => !links) : draft.segments, goal);
      if (group.length === 0 || (goal !== 'busy' && isLastMerge(draft.segments, group, goal))) return group;
      this.report('merging');
      await draft.merge(group, this.pacer);
      await draft.sweep();
    }
  }

  private newRecords(): Iterable<LogRecord> {
    return this.setting.log.read({
      after: this.base?.sequence,
      through: this.setting.position.lastSequence,
      onDamage: ({ path, offset }) =>
        this.problems.add(
          `Skipped damaged records at byte ${offset} of ${path}. Run crawl with --refresh to fetch them again.`,
        ),
    });
  }

  private publish(sequence: number, isFinished: boolean): Promise<void> {
    const state = { fingerprint: this.fingerprint, logId: this.setting.position.id, sequence, isFinished };
    return this.draft.publish({ ...state, signals: signalsFingerprint() });
  }

  private report(step: IndexProgress['step']): void {
    this.progress.step = step;
    this.options.onProgress?.({ ...this.progress });
  }
}

const hasAllSignals = ({ isFinished, signals = '' }: Manifest): boolean =>
  isFinished && signals === signalsFingerprint();

/** Every thread gets as many batches, of one size, so that they finish together. */
function evenBatchBytes(total: number, most: number, threads: number): number {
  const batches = Math.max(1, Math.ceil(total / most / threads)) * threads;
  return Math.max(Math.ceil(total / batches), Math.min(total, most, LEAST_BATCH_BYTES));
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
