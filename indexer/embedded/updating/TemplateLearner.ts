import { type ContentSelectors, FlagBit, hashText, type PageLogReader } from '../../../common/index.js';
import type { DocumentReader } from '../../signals/PageSet.js';
import { isTitleMark } from '../../signals/sharedTitles.js';
import { learnTemplates, type Sample, SAMPLE_SIZE, TemplateSampler } from '../../signals/templateLearning.js';
import type { Pacer } from '../../support/Pacer.js';
import { readDocuments } from '../building/readDocuments.js';
import type { Segment } from '../reading/Segment.js';
import type { IndexDraft } from './IndexDraft.js';
import type { LogSurvey } from './LogSurvey.js';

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
    const due = [...samples]
      .map(([host, sample]) => ({ host, sample, sampleId: hashText(sample.join()) }))
      .filter(({ host, sampleId }) => {
        const known = before.get(host);
        return known?.sampleId !== sampleId && (isThorough || (known?.sampleSize ?? 0) < SAMPLE_SIZE);
      });
    if (due.length === 0 && templates.size === before.size) return [];
    const read: DocumentReader = (sequences) =>
      readDocuments(this.log.getEach(sequences), this.selectors, ({ sequence }) => sequence);
    for await (const [host, template] of learnTemplates(due, read, this.pacer)) templates.set(host, template);
    await this.draft.setTemplates(templates);
    const changedLines = new Map<string, Set<number>>();
    for (const host of [...due.map((lesson) => lesson.host), ...before.keys()]) {
      const changed = difference(before.get(host)?.lines ?? [], templates.get(host)?.lines ?? []);
      if (changed.size > 0) changedLines.set(host, changed);
    }
    const stale: number[] = [];
    for (const segment of this.draft.segments) await this.findStalePages(segment, changedLines, stale);
    return stale.sort((a, b) => a - b);
  }

  /** Of the pages as this run will leave them, by their sequences. */
  private takeSamples(): Map<string, Sample> {
    const sampler = new TemplateSampler();
    for (const segment of this.draft.segments) {
      const { hosts, hostNames } = segment;
      const [keys, sequences, flags] = [segment.readKeys(), segment.readSequences(), segment.readFlags()];
      segment.forEachLive((doc) => {
        if (this.survey.touches(keys[doc])) return;
        sampler.offer(hostNames[hosts[doc]], keys[doc], sequences[doc], (flags[doc] & FlagBit.private) !== 0);
      });
    }
    this.survey.forEachPage((...page) => sampler.offer(...page));
    return sampler.samples();
  }

  private async findStalePages(
    segment: Segment,
    changedLines: Map<string, Set<number>>,
    stale: number[],
  ): Promise<void> {
    const changedByHost = segment.hostNames.map((host) => changedLines.get(host));
    if (changedByHost.every((changed) => !changed)) return;
    // A page that goes by its heading no longer shows which title it has.
    const hasNewTitles = changedByHost.map((changed) => [...(changed ?? [])].some(isTitleMark));
    const { hosts, deleted } = segment;
    const keys = segment.readKeys();
    const source = segment.pageScanner();
    for (let doc = 0; doc < segment.size; doc++) {
      const changed = changedByHost[hosts[doc]];
      if (!changed || deleted[doc] || this.survey.touches(keys[doc])) continue;
      const stored = segment.storedPage(doc, source);
      if (hasNewTitles[hosts[doc]] || stored.lines().some((line) => changed.has(hashText(line))))
        stale.push(stored.head.sequence);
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
