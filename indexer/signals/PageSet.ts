/** The seam of the signals: segments in a data folder, and the page store in a cluster. */
import type { IntList, DocumentUnits } from '../../common/index.js';
import type { IndexedPage } from '../IndexedPage.js';
import type { ByteWriter } from '../support/bytes.js';

export type Stream<Item> = Iterable<Item> | AsyncIterable<Item>;

/** Reads the documents with these numbers, which rise. One that is gone, or cannot be read, is left out. */
export type DocumentReader = (numbers: readonly number[]) => AsyncIterable<[number: number, document: DocumentUnits]>;

/** All the links out of some pages. Menus repeat the same links, so each distinct one has a number. */
export interface LinkBatch {
  /** By link number: the page that it leads to, or -1. */
  targets: ArrayLike<number>;
  /** `links` is valid only during the call. */
  forEachPage(visit: (page: number, links: IntList) => void): void;
  writeText(link: number, writer: ByteWriter): void;
}

/**
 * The pages of an index, numbered from 0 in no promised order. Memory holds only the columns, which have a number for
 * each page. All else is streamed.
 */
export interface PageSet {
  readonly size: number;
  /** 0 for a page that is deleted and still has a number. */
  readonly isLive: Uint8Array;
  /** The hash of its URL key, which is the same in every index, and so can break ties. */
  readonly keys: Float64Array;
  readonly isPrivate: Uint8Array;
  /** Its number in `hostNames`. */
  readonly hosts: Uint32Array;
  readonly hostNames: readonly string[];
  /** The first page of each run of pages whose incoming link texts may be held in memory together. */
  readonly bucketStarts: readonly number[];
  /** Of every live page that is indexed by now. It costs far less than `documents`. */
  labels(): Stream<[page: number, label: IndexedPage]>;
  readonly documents: DocumentReader;
  linkBatches(): Stream<LinkBatch>;
  /** SKETCH_BYTES for each of `pages`, which is in rising order. */
  readSketches(pages: Uint32Array): Uint8Array | Promise<Uint8Array>;
}
