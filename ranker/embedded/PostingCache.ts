import {
  BODY,
  DEFAULT_RANK,
  FIELD_COUNT,
  type IndexFile,
  type Segment,
  type TermEntry,
  type Zone,
} from '../../indexer/index.js';
import type { FieldModels } from '../scoring/FieldModel.js';
import { KernelMemory } from './kernel/KernelMemory.js';
import type { Address, SearchKernel } from './kernel/SearchKernel.js';

/** Past this many, as past its bytes, the cache is emptied before the next search. */
const MOST_SETS = 20_000;
/** What opening a list costs, in units of the budget, and how many of its documents make one more. */
const OPENING_COST = 100;
const DECODED_PER_UNIT = 8;

/** What the cache must know of a term set. */
export interface SetDescription {
  segment: Segment;
  zone: Zone;
  entries: readonly TermEntry[];
  /** The sum of their counts of documents. */
  cost: number;
  mayOverlap: boolean;
  stemOf(list: number): Address;
}

/** Where the columns that scoring reads lie. */
export interface ScoringColumns {
  lengths: Address;
  linkLengths: Address;
  pageRanks: Address;
}

/** The postings of one snapshot that were read lately, in the form and the memory in which the kernel searches them. */
export class PostingCache {
  readonly memory: KernelMemory;
  readonly kernel: SearchKernel;
  /** It is another object once the cache has been emptied, and the addresses that it gave mean nothing. */
  epoch: object = {};
  private readonly columns = new Map<Segment, ScoringColumns>();
  private readonly models: Record<Zone | keyof FieldModels | 'words', Address>;
  private readonly start: Address;
  /** What the cache held when the last search started, and the room that the heaviest so far would need. */
  private usedBytes = 0;
  private reservedBytes = 0;
  private readonly sets = new Map<Address, SetDescription>();
  private readonly lists = new Map<IndexFile, Map<number, Address>>();
  private readonly bitmaps = new Map<Int32Array, Address>();

  constructor(
    segments: readonly Segment[],
    models: FieldModels,
    private readonly mostBytes: number,
  ) {
    const mostDocs = Math.max(0, ...segments.map(({ size }) => size));
    const memory = new KernelMemory(mostDocs, (set, list) => (this.sets.get(set) as SetDescription).stemOf(list));
    const { kernel } = memory;
    [this.memory, this.kernel] = [memory, kernel];
    const open = (name: keyof FieldModels): Address => kernel.openModel(memory.put(models[name].numbers), BODY);
    this.models = {
      text: open('text'),
      words: open('text'),
      sentence: open('sentence'),
      links: open('links'),
      boilerplate: open('boilerplate'),
    };
    for (const segment of segments) {
      const { links, size } = segment;
      this.columns.set(segment, {
        lengths: memory.put(segment.readLengths()),
        linkLengths: links ? memory.put(links.readLengths()) : 0,
        pageRanks: memory.put(links?.readAdjustedRanks() ?? new Float32Array(size).fill(DEFAULT_RANK)),
      });
    }
    this.start = kernel.usedBytes();
    kernel.limitCache(this.start + mostBytes);
  }

  /** One heavy search has taken far more than the cache's share, which WebAssembly never gives back. */
  get isOvergrown(): boolean {
    return this.kernel.usedBytes() > this.start + this.mostBytes * 2;
  }

  /** What the search before has opened is of no use from now on. */
  startSearch(isSentence: boolean): void {
    const { kernel, models } = this;
    kernel.startSearch();
    kernel.switchModel(models.text, isSentence ? models.sentence : models.words);
    const used = kernel.usedBytes() - this.start;
    this.reservedBytes = Math.min(this.mostBytes / 2, Math.max(this.reservedBytes, used - this.usedBytes));
    this.usedBytes = used;
    if (used + this.reservedBytes <= this.mostBytes && this.sets.size <= MOST_SETS) return;
    kernel.freeFrom(this.start);
    this.usedBytes = 0;
    this.epoch = {};
    for (const known of [this.sets, this.lists, this.bitmaps]) known.clear();
  }

  columnsOf(segment: Segment): ScoringColumns {
    return this.columns.get(segment) as ScoringColumns;
  }

  /** A copy of a bitmap that never changes. */
  bitmap(docs: Int32Array): Address {
    let address = this.bitmaps.get(docs);
    if (!address) this.bitmaps.set(docs, (address = this.memory.put(docs, this.kernel.bitmapBytes(docs.length * 32))));
    return address;
  }

  openSet(description: SetDescription): Address {
    const { kernel } = this;
    const { segment, zone, entries, cost, mayOverlap } = description;
    const { lengths, linkLengths } = this.columnsOf(segment);
    const bitmapBytes = kernel.bitmapBytes(segment.size);
    const decoded = Math.min(cost, entries.length * bitmapBytes);
    const set = kernel.openSet(
      entries.length,
      mayOverlap,
      entries.length * OPENING_COST + Math.floor(decoded / DECODED_PER_UNIT),
      this.models[zone],
      zone === 'links' ? linkLengths - BODY : lengths,
      zone === 'links' ? 1 : FIELD_COUNT,
      bitmapBytes,
    );
    const file = fileOf(segment, zone) as IndexFile;
    entries.forEach((entry, number) => kernel.putList(set, number, this.openList(file, segment.size, entry)));
    this.sets.set(set, description);
    return set;
  }

  /** How many of these documents have a term in their content. */
  countAmong(segment: Segment, entry: TermEntry, docs: Int32Array): number {
    const list = this.openList(segment.file, segment.size, entry);
    return this.kernel.countAmong(list, this.bitmap(docs), this.kernel.bitmapBytes(segment.size));
  }

  private openList(file: IndexFile, fileDocs: number, entry: TermEntry): Address {
    const lists = this.lists.get(file) ?? new Map<number, Address>();
    let list = lists.get(entry.offset);
    if (!list) this.lists.set(file, lists.set(entry.offset, (list = this.memory.openList(file, fileDocs, entry))));
    return list;
  }
}

export function fileOf(segment: Segment, zone: Zone): IndexFile | undefined {
  return zone === 'links' ? segment.links?.file : segment.file;
}
