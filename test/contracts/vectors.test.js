import { expect } from 'chai';
import { ModelError } from '#dist/common/index.js';
import { VectorIndexer } from '#dist/indexer/index.js';
import { MeaningSearch, SearchService } from '#dist/ranker/index.js';
import { deletionEntry } from '../support/pageLog.js';
import { nameOf, page, searchable, urlOf } from '../support/searching.js';
import { toyEncoder, toyModels, toyVector } from '../support/toyModel.js';

const HANDBOOK = `<title>Handbook</title><nav>Start, otter menu</nav><h2 id=desks>Desks</h2><p>Every desk has a lamp.
  <h2 id=family>Family</h2><p>Parental time off lasts a year.`;
const PAGES = {
  handbook: HANDBOOK,
  tuning: '<title>Tuning</title><p>Performance depends on indexes.',
  code: '<title>Errors</title><p>The error E1002 means that the disk is full.',
};

async function withMeaning(pages = PAGES, { settings, encoder = toyEncoder } = {}) {
  const place = await searchable(pages, settings);
  const models = toyModels();
  const indexer = (own = {}) =>
    new VectorIndexer(
      place.vectors.pages,
      place.vectors.store,
      { threads: 1, selectors: { keep: [], drop: [] }, ...own },
      models,
    );
  const notices = [];
  const meaning = new MeaningSearch(place.vectors.source, encoder, (notice) => notices.push(notice));
  const service = new SearchService(place.source, settings, undefined, meaning);
  const search = (query, options) => service.search({ query, correct: false, ...options });
  const ranked = async (query, options) => (await search(query, options)).results.map(({ url }) => nameOf(url));
  await indexer({ model: 'toy/one' }).update();
  return { ...place, models, indexer, notices, search, ranked };
}

describe('search by meaning', () => {
  it('finds a page that shares no word with the query, at its passage, and says what meaning added', async () => {
    const { search, ranked, models } = await withMeaning();
    const { results, total, facets } = await search('maternity', { explain: true, facets: true });
    expect([total, facets.hosts]).to.eql([1, [{ value: 's.test', count: 1 }]]);
    const [{ snippet, section, score, explanation }] = results;
    expect([snippet, section.url]).to.eql(['Parental time off lasts a year.', urlOf('handbook#family')]);
    const added = explanation.signals.find(({ name }) => name === 'meaning').score;
    expect(added).to.be.above(0);
    expect(added + explanation.pageRank.score).to.be.closeTo(score, 1e-4);
    expect(await ranked('maternity', { mode: 'words' })).to.eql([]);
    expect(models.embedded).to.include('Handbook > Family\nParental time off lasts a year.');
    expect(models.embedded.join()).to.not.include('menu');
  });

  it('finds nothing for nonsense, and just its page for a code', async () => {
    const { ranked } = await withMeaning();
    expect([await ranked('zxqv'), await ranked('E1002'), await ranked('beaver')]).to.eql([[], ['code'], []]);
  });

  it('holds to phrases, exclusions, filters, pins and privacy', async () => {
    const pages = [
      page('a/leave', '<title>Leave</title><p>Parental time off lasts a year.'),
      page('b/baby', '<title>Gifts</title><p>A baby gets a blanket.'),
      page('secret', '<title>Pay</title><p>Childbirth is paid in full.', { private: true }),
    ];
    const { ranked } = await withMeaning(pages, { settings: { pins: { 'maternity pay': [urlOf('b/baby')] } } });
    expect(await ranked('maternity')).to.have.members(['a/leave', 'b/baby']);
    expect(await ranked('maternity', { seesPrivate: true })).to.have.length(3);
    expect(await ranked('maternity -blanket')).to.eql(['a/leave']);
    expect(await ranked('maternity "a blanket"')).to.eql(['b/baby']);
    expect(await ranked('"maternity"')).to.eql([]);
    expect(await ranked('maternity site:s.test/a')).to.eql(['a/leave']);
    expect(await ranked('maternity pay')).to.eql(['b/baby', 'a/leave']);
  });

  it('gives a narrow filter its best matches, though many other pages are closer', async () => {
    const closer = Array.from({ length: 60 }, (_, at) => page(`all/${at}`, `<title>Case ${at}</title><p>Baby ${at}`));
    const { ranked } = await withMeaning([...closer, page('few/one', '<p>A baby, a baby and an otter')]);
    expect(await ranked('maternity site:s.test/few')).to.eql(['few/one']);
  });

  it('embeds no text twice: not in a copy, after a change elsewhere in its page, or after a stop', async () => {
    const { index, indexer, models, ranked } = await withMeaning();
    models.embedded.length = 0;
    await index([
      page('handbook', `${HANDBOOK}<h2>Pets</h2><p>No beaver.`),
      page('v2/handbook', `${HANDBOOK}<h2>More</h2>Yes`),
    ]);
    // Until then, its vectors are of a text that the index no longer has.
    expect(await ranked('maternity')).to.eql([]);
    const stop = new AbortController();
    models.beforeEach = () => stop.abort();
    await indexer()
      .update({ signal: stop.signal })
      .catch((error) => expect(error).to.equal(stop.signal.reason));
    await indexer().update();
    expect(models.embedded).to.have.members(['Handbook > Pets\nNo beaver.', 'Handbook > More\nYes']);
    expect(await ranked('otter', { fold: false })).to.include('handbook');
    expect(await indexer().update()).to.include({ pages: 0, embedded: 0 });
  });

  it("searches the old model's vectors until those of a new one are complete", async () => {
    const { indexer, models, ranked, vectors } = await withMeaning();
    const modelInUse = async () => (await vectors.source.acquire()).pin.name;
    models.beforeEach = (text) => text.includes('Family') && Promise.reject(new ModelError('broken'));
    expect(
      await indexer({ model: 'toy/second' })
        .update()
        .catch((error) => error),
    ).to.be.instanceOf(ModelError);
    expect([await modelInUse(), await ranked('maternity')]).to.eql(['toy/one', ['handbook']]);
    models.beforeEach = () => {};
    await indexer().update();
    expect([await modelInUse(), await ranked('maternity')]).to.eql(['toy/second', ['handbook']]);
  });

  it('erases the vectors of a removed page, and all of them when it is turned off', async () => {
    const { index, indexer, vectors } = await withMeaning();
    await index([deletionEntry(urlOf('handbook'))]);
    await indexer().purge();
    const near = await (await vectors.source.acquire()).nearest(toyVector('baby'), 10);
    expect(near.map(({ key }) => nameOf(key))).to.have.members(['tuning', 'code']);
    await indexer({ semantic: false }).update();
    expect([await vectors.source.acquire(), await indexer().update()]).to.eql([undefined, undefined]);
  });

  it('goes on by words when the model fails, and tells only the owner why', async () => {
    const encoder = { ...toyEncoder, encode: () => Promise.reject(new ModelError('/models/x is missing.')) };
    const { search, notices } = await withMeaning(PAGES, { encoder });
    const response = await search('lamp');
    expect([response.total, response.notices.map(({ kind }) => kind)]).to.eql([1, ['wordsAlone']]);
    expect(JSON.stringify(response)).to.not.include('/models');
    expect(notices.join()).to.include('/models/x is missing');
  });
});
