import { expect } from 'chai';
import fc from 'fast-check';
import { SearchService, WEIGHTS } from '#dist/ranker/index.js';
import { nameOf, page } from '../support/searching.js';
import { embedded, stage } from '../support/stage.js';

const WORDS = [
  'otter',
  'otters',
  'river',
  'Rivers',
  'bank',
  'run',
  'running',
  'open_socket',
  'openSocket',
  'socket',
  'open',
  'v3.10',
  'C++',
  'café',
  'Häuser',
  'haus',
  '東京',
  '京都',
];

describe('the two indexes', () => {
  it('find, count and fold the same pages for any query, and score single words alike', async () => {
    const word = fc.constantFrom(...WORDS);
    const text = (maxLength) => fc.array(word, { minLength: 1, maxLength }).map((words) => words.join(' '));
    const html = fc
      .tuple(fc.constantFrom('en', 'en', 'de'), text(2), text(2), text(6), text(4), text(2), text(2), fc.nat(39))
      .map(
        ([language, title, heading, first, second, menu, label, target]) =>
          `<html lang=${language}><title>${title}</title><h2>${heading}</h2><p>${first}<p>${second} <a href="http://h${target % 3}.test/${target}">${label}</a><footer>${menu}</footer>`,
      );
    const entries = fc
      .sample(html, { seed: 1, numRuns: 40 })
      .map((each, at) => page(`http://h${at % 3}.test/${at}`, each, { private: at % 7 === 0 }));
    const places = [embedded.searchPlace(), stage.searchPlace()];
    for (const place of places) await place.index(entries);

    const item = fc.oneof(
      word,
      word.map((each) => `-${each}`),
      word.map((each) => `${each.slice(0, 3)}*`),
      word.map((each) => `intitle:${each}`),
      text(3).map((words) => `"${words}"`),
      fc.tuple(word, word).map((words) => words.join(' OR ')),
      fc.constantFrom('site:h1.test', 'lang:de', '-site:h2.test', 'otetr'),
    );
    const query = fc.array(item, { minLength: 1, maxLength: 3 }).map((items) => items.join(' '));
    // Which pages join though they lack a word goes by scores of several words, and those differ a little.
    const weights = { ...WEIGHTS, partialMatches: { ...WEIGHTS.partialMatches, margin: Infinity } };
    const answerOf = async ({ source }, request) => {
      const service = new SearchService(source, {}, weights);
      const { total, facets, partial, results } = await service.search({ ...request, size: 100, facets: true });
      return {
        total,
        facets,
        partial,
        found: results.map(({ url, missingWords }) => `${nameOf(url)} ${missingWords}`).sort(),
      };
    };
    await fc.assert(
      fc.asyncProperty(query, fc.boolean(), async (typed, seesPrivate) => {
        const request = { query: typed, seesPrivate };
        expect(await answerOf(places[1], request)).to.eql(await answerOf(places[0], request));
      }),
      { seed: 2, numRuns: 200 },
    );

    for (const typed of ['otter', 'running', 'haus', 'café']) {
      const [own, remote] = await Promise.all(
        places.map(async ({ service }) => (await service.search({ query: typed, size: 100 })).results),
      );
      expect(own).to.have.length.above(5);
      for (const { url, score } of own)
        expect(remote.find((hit) => hit.url === url).score / score).to.be.closeTo(1, 0.01);
    }
  });
});
