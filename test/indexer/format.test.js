import { expect } from 'chai';
import { CachedRanges, ReadCache } from '#dist/indexer/embedded/format/ReadCache.js';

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
