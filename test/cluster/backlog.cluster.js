import { expect } from 'chai';
import { PageIndex } from '#dist/indexer/index.js';
import { page } from '../support/searching.js';
import { stage } from '../support/stage.js';

const filler = Array.from({ length: 520 }, (_, number) => page(`p${number}`, `<title>Page ${number}</title>filler`));
const translated = (name, language) =>
  page(`${language}/${name}`, `<html lang=${language}><title>${language}</title>${name}`);

async function intervalOf(index) {
  const [own] = Object.values(await index.call('_settings'));
  return own.settings.index.refresh_interval;
}

describe('a backlog of pages', () => {
  it('is written once, but for the first of each group of translations, and the index then refreshes as usual', async () => {
    const { cluster, index, service } = stage.searchPlace();
    const notTranslated = ['hr', 'it'].map((name) =>
      page(`${name}/staff`, `<html lang=en><title>${name}</title>staff`),
    );
    const entries = [translated('otter', 'en'), ...filler, translated('otter', 'de'), ...notTranslated];
    expect(await index(entries)).to.include({ pages: entries.length, indexed: entries.length + 1, removed: 0 });
    const total = async (query, options) => (await service.search({ query, ...options })).total;
    expect([await total('otter'), await total('otter', { fold: false }), await total('staff')]).to.eql([1, 2, 2]);
    expect(await intervalOf(new PageIndex(cluster))).to.equal(undefined);
  });

  it('leaves no rare refreshes behind a killed indexer, and keeps an interval that the operator has set', async () => {
    const place = stage.searchPlace();
    await place.index([]);
    const index = new PageIndex(place.cluster);
    await index.setBacklog(true);
    expect(await intervalOf(index)).to.equal('31s');
    await place.index([]);
    expect(await intervalOf(index)).to.equal(undefined);
    await index.call('_settings', { method: 'PUT', body: { refresh_interval: '5s' } });
    for (const hasBacklog of [true, false]) await index.setBacklog(hasBacklog);
    expect(await intervalOf(index)).to.equal('5s');
  });
});
