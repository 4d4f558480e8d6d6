import { cpSync } from 'node:fs';
import { expect } from 'chai';
import { DataFolder, decodeDocument, encodeDocument, Schema } from '#dist/common/index.js';
import { Indexer, outdatedIndex } from '#dist/indexer/index.js';
import { temporaryFolder } from '../support/folders.js';
import { deletionEntry, pageEntry } from '../support/pageLog.js';
import { itInFolder, stage } from '../support/stage.js';

const url = (name) => `http://s.test/${name}`;

function datedEntry(name, date, header) {
  const entry = pageEntry(url(name), `<html lang=pt-BR><p>${name}`, header);
  return { ...entry, parsed: encodeDocument({ ...decodeDocument(entry.parsed), date }) };
}

describe('the fields and flags of a page', () => {
  it('reach its result, also after a merge', async () => {
    const { index, service } = stage.searchPlace();
    await index([datedEntry('gone', 5), datedEntry('old', 0, { noarchive: true })]);
    await index([datedEntry('new', 9e11), datedEntry('undated'), { ...deletionEntry(url('gone')), erase: true }]);
    const months = { old: { month: ['1970-01'] }, new: { month: ['1998-07'] } };
    for (const [name, numbers] of Object.entries({ old: { date: 0 }, new: { date: 9e11 }, undated: {} })) {
      const keywords = { host: ['s.test'], language: ['pt-br'], type: ['html'], ...months[name] };
      const flags = { noarchive: name === 'old', private: false };
      expect(await service.page(url(name))).to.deep.include({
        fields: { keywords, numbers: { ...numbers, precedence: 0 } },
        ...flags,
      });
    }
  });

  it('are declared once each', () => {
    const field = { kind: 'number', name: 'price', value: () => 1 };
    expect(() => new Schema([field, { ...field, kind: 'date' }])).to.throw('two fields called price');
  });

  itInFolder('make an index from before them outdated, until the next run rebuilds it', async () => {
    const data = new DataFolder(temporaryFolder());
    expect(outdatedIndex(data)).to.equal(undefined);
    cpSync(new URL('../fixtures/release-0.1/data', import.meta.url), data.root, { recursive: true });
    expect(outdatedIndex(data)).to.eql({ keep: [], drop: [] });
    expect(await new Indexer(data, { drop: ['.ad'] }).update()).to.include({ rebuilt: true });
    expect(outdatedIndex(data)).to.equal(undefined);
  });
});
