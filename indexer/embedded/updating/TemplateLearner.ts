import {
  type ContentSelectors,
  hashText,
  type LogRecord,
  type PageLogReader,
  PageRefusedError,
} from '../../../common/index.js';
import { readPage } from '../building/readPage.js';
import { PRIVATE_FLAG } from '../format/ColumnWriter.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';
import type { LogSurvey } from './LogSurvey.js';
import type { Pacer } from '../../support/Pacer.js';
import {
  repeatedLines,
  Sample,
  SAMPLE_SIZE,
  type SampledPage,
  sampledPage,
  type Template,
} from '../../signals/templates.js';

/** Keeps each host's template equal to what its present pages teach, so that increments end where a rebuild would. */
export class TemplateLearner {
  constructor(
    private readonly draft: IndexDraft,
    private readonly survey: LogSurvey,
    private readonly log: PageLogReader,
    private readonly selectors: ContentSelectors,
    private readonly pacer: Pacer,
  ) {}

  /**
   * Updates the draft's templates, and gives the sequences of the indexed pages that must be indexed again.
   * Unless `isThorough`, a template that was learned from a full sample is good enough for now.
   */
  async learn(isThorough: boolean): Promise<number[]> {
    const before = this.draft.templates;
    const samples = this.takeSamples();
    const templates = new Map([...before].filter(([host]) => samples.has(host)));
    const due = [...samples].filter(([host, sample]) => {
      const known = before.get(host);
      return known?.sampleId !== sample.id && (isThorough || (known?.sampleSize ?? 0) < SAMPLE_SIZE);
    });
    if (due.length === 0 && templates.size === before.size) return [];
    await this.learnFrom(due, templates);
    await this.draft.setTemplates(templates);
    const changedLines = new Map<string, Set<number>>();
    for (const host of [...due.map(([name]) => name), ...before.keys()]) {
      const changed = difference(before.get(host)?.lines ?? [], templates.get(host)?.lines ?? []);
      if (changed.size > 0) changedLines.set(host, changed);
    }
    const stale: number[] = [];
    for (const segment of this.draft.segments) await this.findStalePages(segment, changedLines, stale);
    return stale.sort((a, b) => a - b);
  }

  /** Private pages must not change what anonymous searchers find, so they teach only a host that has no others. */
  private takeSamples(): Map<string, Sample> {
    const open = new Map<string, Sample>();
    const closed = new Map<string, Sample>();
    const offer = (host: string, key: number, sequence: number, isPrivate: boolean): void => {
      const samples = isPrivate ? closed : open;
      let sample = samples.get(host);
      if (!sample) samples.set(host, (sample = new Sample()));
      sample.offer(key, sequence);
    };
    for (const segment of this.draft.segments) {
      const { hosts, hostNames, flags } = segment;
      const [keys, sequences] = [segment.readKeys(), segment.readSequences()];
      segment.forEachLive((doc) => {
        if (this.survey.touches(keys[doc])) return;
        offer(hostNames[hosts[doc]], keys[doc], sequences[doc], (flags[doc] & PRIVATE_FLAG) !== 0);
      });
    }
    this.survey.forEachPage(offer);
    return new Map([...new Map([...closed, ...open])].filter(([, sample]) => sample.canTeach));
  }

  /** Reads the sampled pages of all hosts in the order of the log, so that it is gone through once. */
  private async learnFrom(due: [string, Sample][], templates: Map<string, Template>): Promise<void> {
    const readings = due.flatMap(([host, sample]) => {
      const lesson = { host, sample, pages: [] as SampledPage[], unread: sample.sequences.length };
      return sample.sequences.map((sequence) => ({ sequence, lesson }));
    });
    readings.sort((a, b) => a.sequence - b.sequence);
    const records = this.log.getEach(readings.map(({ sequence }) => sequence));
    let record: LogRecord | undefined;
    for (const { sequence, lesson } of readings) {
      if (!record || record.sequence < sequence) record = records.next().value as LogRecord | undefined;
      const page = record?.sequence === sequence ? await this.read(record) : undefined;
      if (page) lesson.pages.push(page);
      if (--lesson.unread === 0) {
        const { host, sample, pages } = lesson;
        templates.set(host, { sampleId: sample.id, sampleSize: pages.length, lines: repeatedLines(pages.splice(0)) });
      }
      await this.pacer.pause();
    }
  }

  private async read(record: LogRecord): Promise<SampledPage | undefined> {
    try {
      if (record.kind !== 'page') return undefined;
      return sampledPage(await readPage(record, this.selectors));
    } catch (error) {
      if (error instanceof PageRefusedError) return undefined;
      throw error;
    }
  }

  private async findStalePages(
    segment: Segment,
    changedLines: Map<string, Set<number>>,
    stale: number[],
  ): Promise<void> {
    const changedByHost = segment.hostNames.map((host) => changedLines.get(host));
    if (changedByHost.every((changed) => !changed)) return;
    const { hosts, deleted } = segment;
    const keys = segment.readKeys();
    const source = segment.pageScanner();
    for (let doc = 0; doc < segment.size; doc++) {
      const changed = changedByHost[hosts[doc]];
      if (!changed || deleted[doc] || this.survey.touches(keys[doc])) continue;
      const stored = segment.storedPage(doc, source);
      if (stored.lines().some((line) => changed.has(hashText(line)))) stale.push(stored.head.sequence);
      await this.pacer.pause();
    }
  }
}

/** What is in one list and not in the other. */
function difference(first: number[], second: number[]): Set<number> {
  const changed = new Set(first);
  for (const line of second) if (!changed.delete(line)) changed.add(line);
  return changed;
}
