import { expect } from 'chai';
import fc from 'fast-check';
import { IntList } from '#dist/common/index.js';
import { ByteWriter } from '#dist/indexer/support/bytes.js';
import { PostingWriter } from '#dist/indexer/embedded/format/PostingWriter.js';
import { CachedRanges, ReadCache } from '#dist/indexer/embedded/format/ReadCache.js';
import { Arena, BODY, FIELD_COUNT, POSITION_BITS, PostingList } from '#dist/indexer/index.js';
import { randomNumbers } from '../support/searching.js';

function generatePostings({ seed, fileDocs, share, mostPlaces }) {
  const random = randomNumbers(seed);
  const below = (count) => Math.floor(random() * count);
  const postings = [];
  for (let doc = 0; doc < fileDocs; doc++) {
    if (random() > share && postings.length > 0) continue;
    const fieldOf = random() < 0.5 ? () => BODY : () => below(FIELD_COUNT);
    const place = () => (fieldOf() << POSITION_BITS) + below(2 ** below(POSITION_BITS + 1));
    const places = Int32Array.from(new Set(Array.from({ length: 1 + below(mostPlaces) }, place))).sort();
    postings.push({ doc, places, isShared: random() < 0.2 });
  }
  return postings;
}

function writeAndOpen(postings, fileDocs) {
  const writer = new PostingWriter(fileDocs);
  for (const { doc, places, isShared } of postings) writer.add(doc, places, places.length, isShared);
  const file = new ByteWriter();
  const postingBytes = writer.flush(file);
  const entry = { docCount: postings.length, offset: 0, postingBytes, positionBytes: file.length - postingBytes };
  const source = { read: (offset, length) => file.buffer.slice(offset, offset + length) };
  return new PostingList(source, entry, fileDocs, new Arena(Int32Array));
}

function expectRoundTrip(shape) {
  const postings = generatePostings(shape);
  const list = writeAndOpen(postings, shape.fileDocs);
  const indexes = new Map(postings.map(({ doc }, index) => [doc, index]));
  const random = randomNumbers(shape.seed + 1);
  const read = new IntList();
  for (let step = 0, doc = 0; step < 300; step++) {
    doc = (doc + Math.floor(random() * (random() < 0.8 ? 4 : shape.fileDocs))) % shape.fileDocs;
    const index = list.indexOf(doc);
    expect(index).to.equal(indexes.get(doc) ?? -1);
    if (index < 0) continue;
    expect(list.sharesPlaces(index)).to.equal(postings[index].isShared);
    if (postings[index].isShared) continue;
    list.readPlaces(index, read);
    expect(read.values.subarray(0, read.length).join()).to.equal(postings[index].places.join());
  }
}

describe('a list of postings', () => {
  it('gives back its pages and places in any order, sparse or dense', () => {
    const shapes = fc.record({
      seed: fc.nat(),
      fileDocs: fc.constantFrom(1, 32, 33, 64, 65, 700),
      share: fc.constantFrom(0.02, 0.1, 0.5, 1),
      mostPlaces: fc.constantFrom(1, 3, 200),
    });
    fc.assert(fc.property(shapes, expectRoundTrip), { seed: 3, numRuns: 80 });
  });

  it('reads positions that fill several windows', () => {
    expectRoundTrip({ seed: 1, fileDocs: 4000, share: 1, mostPlaces: 800 });
  });
});

describe('the read cache', () => {
  it('stays within its budget, and keeps what is used again', () => {
    const ranges = new CachedRanges(new ReadCache(100_000));
    const offsets = Array.from({ length: 100 }, (_, offset) => offset);
    for (const offset of offsets) {
      ranges.set(offset, new Uint8Array(10_000));
      ranges.get(0);
    }
    const kept = offsets.filter((offset) => ranges.get(offset));
    expect(kept).to.include.members([0, 99]).and.have.length.within(5, 10);
  });
});
