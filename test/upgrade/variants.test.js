import { join } from 'node:path';
import { expect } from 'chai';
import { DataFolder } from '#dist/common/index.js';
import { markedWords, searcherOver } from '../support/searching.js';
import { copyReleasedFolder } from './releasedData.js';

describe('an index that release 0.1 analysed', () => {
  it('is searched with variants before it is rebuilt', async () => {
    const { search, service } = searcherOver(new DataFolder(join(copyReleasedFolder(), 'data')));
    const written = { 'break water': 'breakwater', Leuchttuerme: 'Leuchttürme', 燈塔: '灯塔', 'prisms ->>': 'prisms' };
    try {
      for (const [query, word] of Object.entries(written))
        expect(markedWords((await search(query)).results[0]), query).to.deep.equal([word]);
    } finally {
      service.close();
    }
  });
});
