import type { Pacer } from '../support/Pacer.js';
import type { DocumentReader } from './PageSet.js';
import { LEAST_TITLES, repeatedLines, type SampledPage, sampledPage, type Template } from './templates.js';

export const SAMPLE_SIZE = 32;
/** The samples of this many hosts are read together, and held in memory meanwhile. */
const HOSTS_AT_ONCE = 256;

/** A host's pages with the lowest key hashes, in that order, by the numbers that a DocumentReader knows them by. */
export type Sample = readonly number[];

/** Chooses the pages that each host's template is learned from. The order in which they come makes no difference. */
export class TemplateSampler {
  private readonly open = new Map<string, { keys: number[]; numbers: number[] }>();
  private readonly closed: typeof this.open = new Map();

  offer(host: string, key: number, number: number, isPrivate: boolean): void {
    const byHost = isPrivate ? this.closed : this.open;
    let lowest = byHost.get(host);
    if (!lowest) byHost.set(host, (lowest = { keys: [], numbers: [] }));
    const { keys, numbers } = lowest;
    if (keys.length === SAMPLE_SIZE && key > keys[SAMPLE_SIZE - 1]) return;
    const at = keys.findLastIndex((other) => other < key) + 1;
    keys.splice(at, 0, key);
    numbers.splice(at, 0, number);
    keys.length = numbers.length = Math.min(keys.length, SAMPLE_SIZE);
  }

  /** By host. Private pages must not change what anonymous searchers find, so they teach only a host with no others. */
  samples(): Map<string, Sample> {
    const samples = new Map<string, Sample>();
    for (const [host, { numbers }] of new Map([...this.closed, ...this.open]))
      if (numbers.length >= LEAST_TITLES) samples.set(host, numbers);
    return samples;
  }
}

/** A host whose sample is to be learned from. */
export interface Lesson {
  host: string;
  sample: Sample;
  sampleId: number;
}

export async function* learnTemplates(
  lessons: readonly Lesson[],
  read: DocumentReader,
  pacer: Pacer,
): AsyncGenerator<[host: string, template: Template]> {
  for (let start = 0; start < lessons.length; start += HOSTS_AT_ONCE) {
    const some = lessons.slice(start, start + HOSTS_AT_ONCE);
    const sampled = new Map<number, SampledPage>();
    for await (const [number, document] of read(some.flatMap(({ sample }) => sample).sort((a, b) => a - b))) {
      sampled.set(number, sampledPage(document));
      await pacer.pause();
    }
    for (const { host, sample, sampleId } of some) {
      const pages = sample.flatMap((number) => sampled.get(number) ?? []);
      yield [host, { sampleId, sampleSize: pages.length, lines: repeatedLines(pages) }];
      await pacer.pause();
    }
  }
}
