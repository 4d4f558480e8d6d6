/** Merges the terms of several files, for mergeTerms.ts. */
import { endTerm, isDrainDue } from './parts.as/dictionary';
import { List } from './parts.as/memory';
import { sharedBytes } from './parts.as/table';
import { TermSource } from './parts.as/TermSource';

export { drained, finishTerms, firstTermEnds, firstTerms, output, startTerms, termBlocks } from './parts.as/dictionary';
export { resizeList } from './parts.as/memory';

/** The new numbers of the documents of all files. */
export const newDocs = List.create();
/** The sources that have terms left, as a binary heap. */
const heap = List.create();
const term = List.create();
/** The documents of the first file lie between those of the others. */
let isInterleaved = false;

export function addSource(file: u32, firstDoc: u32, docCount: u32, hasDeletions: bool): void {
  const source = TermSource.create(file, newDocs.start + firstDoc * 4, docCount, hasDeletions);
  if (source.next()) heap.push(changetype<usize>(source));
}

export function startMerge(interleaves: bool): void {
  isInterleaved = interleaves;
  for (let index = i32(heap.bytes >> 3) - 1; index >= 0; index--) siftDown(index, sourceAt(index));
}

/** Says whether terms are left. */
export function writeSomeTerms(): bool {
  while (heap.bytes > 0 && !isDrainDue()) mergeNextTerm();
  return heap.bytes > 0;
}

function mergeNextTerm(): void {
  const first = sourceAt(0);
  const interleaves = isInterleaved && first.file === 0;
  term.clear();
  term.append(first.term.start, first.term.bytes);
  do {
    const source = sourceAt(0);
    source.open();
    if (!interleaves) source.copyAll();
    else if (source !== first) copyBetween(source, first);
    advance(source);
  } while (heap.bytes > 0 && isAtTerm(sourceAt(0)));
  if (interleaves) first.copyBelow(i32.MAX_VALUE);
  endTerm(term.start, term.bytes);
}

function copyBetween(source: TermSource, first: TermSource): void {
  for (let doc = source.nextDoc; doc < i32.MAX_VALUE; doc = source.nextDoc) {
    first.copyBelow(doc);
    source.copyBelow(doc + 1);
  }
}

function isAtTerm(source: TermSource): bool {
  return source.term.bytes === term.bytes && sharedBytes(source.term.start, term.start, term.bytes) === term.bytes;
}

function advance(least: TermSource): void {
  if (least.next()) {
    siftDown(0, least);
    return;
  }
  heap.end -= 4;
  siftDown(0, sourceAt(i32(heap.bytes >> 2)));
}

function sourceAt(index: i32): TermSource {
  return changetype<TermSource>(load<usize>(heap.start + index * 4));
}

function siftDown(index: i32, source: TermSource): void {
  const size = i32(heap.bytes >> 2);
  for (let child = index * 2 + 1; child < size; child = index * 2 + 1) {
    if (child + 1 < size) child += i32(sourceAt(child + 1).comesBefore(sourceAt(child)));
    if (source.comesBefore(sourceAt(child))) break;
    store<usize>(heap.start + index * 4, changetype<usize>(sourceAt(child)));
    index = child;
  }
  store<usize>(heap.start + index * 4, changetype<usize>(source));
}
