import { stemmingLanguage } from '../../common/index.js';
import {
  bitmapWords,
  BODY,
  type DocumentAddress,
  FIELD_COUNT,
  type IndexSnapshot,
  LENGTH_OF_CODE,
  PRIVATE_FLAG,
  type Segment,
} from '../../indexer/index.js';
import type { Weights } from '../scoring/weights.js';
import { type FieldModels, fieldModels } from '../scoring/FieldModel.js';
import { Arena } from './Arena.js';
import { GlobalOrdinals } from './GlobalOrdinals.js';
import { type GroupsAcrossHosts, groupsAcrossHosts } from './groupsAcrossHosts.js';
import { PostingCache } from './PostingCache.js';

/** The figures of one snapshot that scores depend on. They count live pages only, so no layout of segments shows. */
export class Corpus {
  readonly segments: readonly Segment[];
  readonly pages: number;
  readonly models: FieldModels;
  postings: PostingCache;
  /** The stemmers that the Latin words of some page went through. */
  readonly latinLanguages: string[];
  readonly highestGroup: number = 0;
  /** For counts that last as long as a search. Searches are synchronous, and so can share it. */
  readonly counters = new Arena();
  private listedDocs = new Int32Array(0);
  private acrossHosts?: GroupsAcrossHosts;
  private readonly ordinalsByField = new Map<string, GlobalOrdinals>();
  private readonly marks = new Map<Segment, Marks>();
  private readonly sizes = new Map<boolean, { pages: number; hosts: number }>();

  constructor(
    readonly snapshot: IndexSnapshot,
    readonly weights: Weights,
    private readonly cacheBytes: number,
  ) {
    const { segments } = snapshot;
    this.segments = segments;
    this.pages = snapshot.manifest.pages;
    const textLengths = averageLengths(segments, 0, (segment) => segment.readLengths());
    const linkLengths = averageLengths(segments, BODY, (segment) => segment.links?.readLengths());
    this.models = fieldModels(weights, textLengths, linkLengths[BODY]);
    this.postings = new PostingCache(segments, this.models, this.cacheBytes);
    const languages = segments.flatMap((segment) => segment.languageNames.map(stemmingLanguage));
    this.latinLanguages = [...new Set(['en', ...languages])].sort();
    for (const segment of segments) {
      this.marks.set(segment, marksOf(segment));
      for (const group of segment.links?.duplicateGroups ?? [])
        if (group > this.highestGroup) this.highestGroup = group;
    }
  }

  get groupsAcrossHosts(): GroupsAcrossHosts {
    return (this.acrossHosts ??= groupsAcrossHosts(this.segments, this.ordinals('host'), this.highestGroup));
  }

  /** The scratch memory of the search before is used again from now on. */
  startSearch(isSentence = false): void {
    if (this.postings.isOvergrown) this.postings = new PostingCache(this.segments, this.models, this.cacheBytes);
    this.postings.startSearch(isSentence);
    this.counters.reset();
  }

  /** Room for a list of documents. Each call gives the same memory. */
  docList(count: number): Int32Array {
    if (count > this.listedDocs.length) this.listedDocs = new Int32Array(count);
    return this.listedDocs.subarray(0, count);
  }

  /** As it counts in a score. */
  pageRankOf(segment: Segment, doc: number): number {
    const { postings } = this;
    return postings.memory.floatAt(postings.columnsOf(segment).pageRanks + doc * 4);
  }

  /** Of a keyword field of the schema. */
  ordinals(field: string): GlobalOrdinals {
    let ordinals = this.ordinalsByField.get(field);
    if (!ordinals) this.ordinalsByField.set(field, (ordinals = new GlobalOrdinals(this.segments, field)));
    return ordinals;
  }

  idOf(segment: Segment, doc: number): number {
    return doc * this.segments.length + this.segments.indexOf(segment);
  }

  addressOf(id: number): DocumentAddress {
    const { segments } = this;
    return { segment: segments[id % segments.length], doc: Math.floor(id / segments.length) };
  }

  /** The live pages that may be seen. */
  visible(segment: Segment, seesPrivate: boolean): Int32Array {
    const { live, open } = this.marks.get(segment) as Marks;
    return seesPrivate ? live : open;
  }

  /** The pages that are in a duplicate group. */
  duplicates(segment: Segment): Int32Array {
    return (this.marks.get(segment) as Marks).duplicates;
  }

  hidesPages(segment: Segment, seesPrivate: boolean): boolean {
    return segment.deletedCount > 0 || this.visible(segment, seesPrivate) !== this.visible(segment, true);
  }

  size(seesPrivate: boolean): { pages: number; hosts: number } {
    let size = this.sizes.get(seesPrivate);
    if (!size) {
      const hosts = new Set<string>();
      let pages = 0;
      for (const segment of this.segments) {
        const { hosts: column, hostNames } = segment;
        const visible = this.visible(segment, seesPrivate);
        const isSeen = new Uint8Array(hostNames.length);
        segment.forEachLive((doc) => {
          if (!(visible[doc >> 5] & (1 << doc))) return;
          isSeen[column[doc]] = 1;
          pages++;
        });
        hostNames.forEach((host, number) => isSeen[number] && hosts.add(host));
      }
      this.sizes.set(seesPrivate, (size = { pages, hosts: hosts.size }));
    }
    return size;
  }
}

interface Marks {
  live: Int32Array;
  /** The same array, unless some of those are private. */
  open: Int32Array;
  duplicates: Int32Array;
}

function marksOf(segment: Segment): Marks {
  const { size, deleted, links } = segment;
  const flags = segment.readFlags();
  const [live, open, duplicates] = Array.from({ length: 3 }, () => new Int32Array(bitmapWords(size)));
  const groups = links?.duplicateGroups;
  for (let doc = 0; doc < size; doc++) {
    if (deleted[doc]) continue;
    live[doc >> 5] |= 1 << doc;
    if (!(flags[doc] & PRIVATE_FLAG)) open[doc >> 5] |= 1 << doc;
    if (groups?.[doc]) duplicates[doc >> 5] |= 1 << doc;
  }
  return { live, duplicates, open: open.every((word, at) => word === live[at]) ? live : open };
}

/** For each field, over the live pages that have it. The columns hold the fields from `firstField` on. */
function averageLengths(
  segments: readonly Segment[],
  firstField: number,
  lengthsOf: (segment: Segment) => Uint8Array | undefined,
): Float64Array {
  const sums = new Float64Array(FIELD_COUNT);
  const counts = new Float64Array(FIELD_COUNT);
  for (const segment of segments) {
    const lengths = lengthsOf(segment);
    for (let doc = 0, at = 0; lengths && doc < segment.size; doc++) {
      for (let field = firstField; field < FIELD_COUNT; field++, at++) {
        if (lengths[at] === 0 || segment.deleted[doc]) continue;
        sums[field] += LENGTH_OF_CODE[lengths[at]];
        counts[field]++;
      }
    }
  }
  return sums.map((sum, field) => sum / (counts[field] || 1));
}
