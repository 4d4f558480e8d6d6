/** Writes postings and the term dictionary between them, as format/TermWriter.ts describes it. */
import { List, MAX_VARINT_BYTES, putVarint } from './memory';
import { codes, flushPostings, positions } from './postings';
import { sharedBytes } from './table';

export const TERMS_PER_GROUP: u32 = 16;
const GROUPS_PER_BLOCK: u32 = 32;
/** Blocks are written together once they fill this much, so that a walk through the dictionary seldom seeks. */
const RUN_BYTES: usize = 1 << 18;
const DRAIN_BYTES: usize = 1 << 20;
export const WIDE_BITS: u64 = 28;

/** The next bytes of the file. */
export const output = List.create();
export const termBlocks = List.create();
export const firstTerms = List.create();
export const firstTermEnds = List.create();
const run = List.create();
const groupStarts = List.create();
const previous = List.create();
let outputOffset: u64 = 0;
let fileDocs: u32 = 0;
let placedBytes: usize = 0;
let termsInBlock: u32 = 0;

export function startTerms(offset: f64, docCount: u32): void {
  outputOffset = u64(offset);
  fileDocs = docCount;
  placedBytes = termsInBlock = 0;
  output.clear();
  termBlocks.clear();
  firstTerms.clear();
  firstTermEnds.clear();
  run.clear();
  groupStarts.clear();
}

export function isDrainDue(): bool {
  return output.bytes >= DRAIN_BYTES;
}

/** The host has taken the output. */
export function drained(): void {
  outputOffset += output.bytes;
  output.clear();
}

/** Files the postings that were gathered, if any, under a term that is greater than all before. */
export function endTerm(term: usize, bytes: usize): void {
  const docCount = u32(codes.bytes);
  if (docCount === 0) return;
  if (termsInBlock % TERMS_PER_GROUP === 0) startGroup(term, bytes);
  const shared = sharedBytes(previous.start, term, min(previous.bytes, bytes)) & ~1;
  let end = run.reserve(((bytes >> 1) + 5) * MAX_VARINT_BYTES);
  end = putVarint(putVarint(end, shared >> 1), (bytes - shared) >> 1);
  for (let at = shared; at < bytes; at += 2) end = inline.always(putVarint(end, load<u16>(term + at)));
  const positionBytes = positions.bytes;
  end = putVarint(putVarint(end, docCount), flushPostings(output, fileDocs));
  run.end = putVarint(end, positionBytes);
  previous.clear();
  previous.append(term, bytes);
  if (++termsInBlock === TERMS_PER_GROUP * GROUPS_PER_BLOCK) endBlock();
}

export function finishTerms(): void {
  if (termsInBlock > 0) endBlock();
  writeRun();
}

function startGroup(term: usize, bytes: usize): void {
  if (termsInBlock === 0) {
    firstTerms.append(term, bytes);
    firstTermEnds.push(u32(firstTerms.bytes >> 1));
  }
  groupStarts.push(u32(run.bytes));
  const offset = outputOffset + output.bytes;
  run.pushVarint(u32(offset & ((u64(1) << WIDE_BITS) - 1)));
  run.pushVarint(u32(offset >> WIDE_BITS));
  previous.clear();
}

function endBlock(): void {
  const start = load<u32>(groupStarts.start);
  for (let at = groupStarts.start; at < groupStarts.end; at += 4) run.push(load<u32>(at) - start);
  run.push(u8(groupStarts.bytes >> 2));
  termBlocks.push(f64(start));
  termBlocks.push(f64(run.bytes - start));
  groupStarts.clear();
  termsInBlock = 0;
  if (run.bytes >= RUN_BYTES) writeRun();
}

function writeRun(): void {
  for (; placedBytes < termBlocks.bytes; placedBytes += 16) {
    const at = termBlocks.start + placedBytes;
    store<f64>(at, load<f64>(at) + f64(outputOffset + output.bytes));
  }
  output.append(run.start, run.bytes);
  run.clear();
}
