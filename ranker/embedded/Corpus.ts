import { stemmingLanguage } from '../../common/index.js';
import {
  type Bitmap,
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
import { type FieldModel, fieldModels } from '../scoring/FieldModel.js';
import { GlobalOrdinals } from './GlobalOrdinals.js';
import { Scratch } from './Scratch.js';

/** The figures of one snapshot that scores depend on. They count live pages only, so no layout of segments shows. */
export class Corpus {
  readonly segments: readonly Segment[];
  readonly pages: number;
  readonly textModel: FieldModel;
  readonly sentenceModel: FieldModel;
  readonly linkModel: FieldModel;
  readonly boilerplateModel: FieldModel;
  /** The stemmers that the Latin words of some page went through. */
  readonly latinLanguages: string[];
  readonly highestGroup: number = 0;
  readonly scratch = new Scratch();
  private readonly ordinalsByField = new Map<string, GlobalOrdinals>();
  private readonly marks = new Map<Segment, Marks>();
  private readonly sizes = new Map<boolean, { pages: number; hosts: number }>();

  constructor(
    readonly snapshot: IndexSnapshot,
    readonly weights: Weights,
  ) {
    const { segments } = snapshot;
    this.segments = segments;
    this.pages = snapshot.manifest.pages;
    const textLengths = averageLengths(segments, 0, (segment) => segment.lengths);
    const linkLengths = averageLengths(segments, BODY, (segment) => segment.links?.lengths);
    const models = fieldModels(weights, textLengths, linkLengths[BODY]);
    [this.textModel, this.sentenceModel] = [models.text, models.sentence];
    [this.linkModel, this.boilerplateModel] = [models.links, models.boilerplate];
    const languages = segments.flatMap((segment) => segment.languageNames.map(stemmingLanguage));
    this.latinLanguages = [...new Set(['en', ...languages])].sort();
    for (const segment of segments) {
      this.marks.set(segment, marksOf(segment));
      for (const group of segment.links?.duplicateGroups ?? [])
        if (group > this.highestGroup) this.highestGroup = group;
    }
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
  visible(segment: Segment, seesPrivate: boolean): Readonly<Bitmap> {
    const { live, open } = this.marks.get(segment) as Marks;
    return seesPrivate ? live : open;
  }

  /** The pages that are in a duplicate group. */
  duplicates(segment: Segment): Readonly<Bitmap> {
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
        const { flags, hosts: column, hostNames } = segment;
        const isSeen = new Uint8Array(hostNames.length);
        segment.forEachLive((doc) => {
          if (!seesPrivate && flags[doc] & PRIVATE_FLAG) return;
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
  live: Bitmap;
  /** The same array, unless some of those are private. */
  open: Bitmap;
  duplicates: Bitmap;
}

function marksOf({ size, deleted, flags, links }: Segment): Marks {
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
