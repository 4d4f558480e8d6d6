import { stemmingLanguage } from '../../common/index.js';
import {
  BODY,
  DEFAULT_RANK,
  FIELD_COUNT,
  FIELDS,
  type IndexSnapshot,
  LENGTH_OF_CODE,
  PRIVATE_FLAG,
  type Segment,
} from '../../indexer/index.js';
import type { Weights } from '../weights.js';
import { FieldModel } from './FieldModel.js';

/** Bounds on scores are worked out for this many documents at a time. */
export const WINDOW_DOCS = 1024;

/** The figures of one snapshot that scores depend on. They count live pages only, so no layout of segments shows. */
export class Corpus {
  readonly segments: readonly Segment[];
  readonly pages: number;
  readonly textModel: FieldModel;
  readonly sentenceModel: FieldModel;
  readonly linkModel: FieldModel;
  readonly furnitureModel: FieldModel;
  /** The stemmers that the Latin words of some page went through. */
  readonly latinLanguages: string[];
  private readonly sizes = new Map<boolean, { pages: number; hosts: number }>();

  constructor(
    readonly snapshot: IndexSnapshot,
    readonly weights: Weights,
  ) {
    const { segments } = snapshot;
    this.segments = segments;
    this.pages = snapshot.manifest.pages;
    const fields = FIELDS.map((name) => weights.fields[name]);
    const textLengths = averageLengths(segments, (segment) => segment.lengths);
    const linkLengths = averageLengths(segments, (segment) => segment.links?.lengths);
    const asBody = (lengthEffect: number): typeof fields =>
      FIELDS.map((_, field) => ({ weight: field === BODY ? 1 : 0, lengthEffect, mostCounts: Infinity }));
    const unlimited = { slack: Infinity, share: 0 };
    this.textModel = new FieldModel(fields, textLengths, weights.stuffing);
    const forSentences = fields.with(BODY, { ...fields[BODY], lengthEffect: weights.sentenceLengthEffect });
    this.sentenceModel = new FieldModel(forSentences, textLengths, weights.stuffing);
    this.linkModel = new FieldModel(asBody(weights.linkText.lengthEffect), linkLengths, unlimited);
    this.furnitureModel = new FieldModel(asBody(0), textLengths, unlimited);
    const languages = segments.flatMap((segment) => segment.languageNames.map(stemmingLanguage));
    this.latinLanguages = [...new Set(['en', ...languages])].sort();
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

  /** BM25's inverse document frequency. */
  rarity(pagesWithWord: number): number {
    const pages = Math.min(pagesWithWord, this.pages);
    return Math.log(1 + (this.pages - pages + 0.5) / (pages + 0.5));
  }
}

/** The highest PageRank in the window that holds `doc`. */
export function highestRank({ links }: Segment, doc: number): number {
  if (!links) return DEFAULT_RANK;
  const byWindow = links.file.once('highestRanks', () => {
    const highest = new Float32Array(Math.ceil(links.standings.length / WINDOW_DOCS));
    links.standings.forEach((rank, at) => {
      const window = Math.floor(at / WINDOW_DOCS);
      if (rank > highest[window]) highest[window] = rank;
    });
    return highest;
  });
  return byWindow[Math.floor(doc / WINDOW_DOCS)];
}

/** For each field, over the live pages that have it. */
function averageLengths(
  segments: readonly Segment[],
  lengthsOf: (segment: Segment) => Uint8Array | undefined,
): Float64Array {
  const sums = new Float64Array(FIELD_COUNT);
  const counts = new Float64Array(FIELD_COUNT);
  for (const segment of segments) {
    const lengths = lengthsOf(segment);
    if (!lengths) continue;
    segment.forEachLive((doc) => {
      for (let field = 0; field < FIELD_COUNT; field++) {
        const code = lengths[doc * FIELD_COUNT + field];
        sums[field] += LENGTH_OF_CODE[code];
        if (code > 0) counts[field]++;
      }
    });
  }
  return sums.map((sum, field) => sum / (counts[field] || 1));
}
