import { expect } from 'chai';
import { aliasEntry, deletionEntry } from '../support/pageLog.js';
import { nameOf, page, urlOf } from '../support/searching.js';
import { stage } from '../support/stage.js';

const access = (seesPrivate = false) => ({ seesPrivate, budget: { left: 1e8 } });
const word = (text) => ({ kind: 'word', word: text });
const filler = (name) =>
  Array.from({ length: 60 }, (_, at) => `${name}${at.toString(26).replace(/\d/g, 'z')}`).join(' ');

describe('the search index seam', () => {
  let place;
  let index;

  async function search(match, more = {}) {
    const query = {
      match,
      words: [],
      neighbours: [],
      name: [],
      optional: [],
      isSentence: false,
      withBoilerplate: false,
      ...more.query,
    };
    return index.search({ ...access(), offset: 0, limit: 100, countUpTo: 100, ...more, query });
  }
  const found = async (match, more) => (await search(match, more)).hits.map(({ url }) => nameOf(url)).sort();
  const otters = { query: { words: [{ word: 'otters', weight: 1, kind: 'word' }] } };

  before(async () => {
    place = stage.searchPlace();
    expect(await place.source.acquire()).to.equal(undefined);
    await place.index([
      page('title', '<title>River otters</title><p>They swim. <a href=/docs/linked>weasel</a>'),
      page(
        'body',
        '<title>Notes</title><p>An otter runs to the river<p>bank of sand, with open_socket<footer>sitemenu</footer>',
      ),
      page('docs/linked', '<html lang=de-AT><title>Häuser</title><p>Die Häuser am Fluss'),
      page('secret', '<title>Secret</title><p>otter ottoman', { private: true }),
      page('http://sub.other.test:81/', '<title>Elsewhere</title><p>otter otter, an open socket'),
      page('twin1', `<title>Twin</title><p>otter ${filler('t')} one`),
      page('twin2', `<title>Twin</title><p>otter ${filler('t')} two`),
      page('gone', '<p>otter ottery'),
      aliasEntry(urlOf('old'), urlOf('body')),
    ]);
    await place.index([deletionEntry(urlOf('gone'))]);
    ({ index } = await place.source.acquire());
  });

  const other = 'http://sub.other.test:81/';
  const cases = {
    'any form of a word': [word('running'), ['body']],
    'a word by the stemmer of its page': [word('Haus'), ['docs/linked']],
    'a word in the text of links to a page': [word('weasel'), ['docs/linked', 'title']],
    'no word of the boilerplate': [word('sitemenu'), []],
    'a prefix': [{ kind: 'prefix', form: 'riv' }, ['body', 'title']],
    'a prefix in one field': [{ kind: 'prefix', form: 'riv', field: 'title' }, ['title']],
    'a phrase in just its forms': [{ kind: 'phrase', forms: ['otter', 'runs'] }, ['body']],
    'no phrase in other forms': [{ kind: 'phrase', forms: ['otter', 'run'] }, []],
    'no phrase across two blocks': [{ kind: 'phrase', forms: ['river', 'bank'] }, []],
    'a sequence, within an identifier too': [{ kind: 'sequence', words: ['opens', 'sockets'] }, ['body', other]],
    'a sequence in the URL': [{ kind: 'sequence', words: ['docs', 'linked'], field: 'url' }, ['docs/linked']],
    'a site with its subdomains': [{ kind: 'site', host: 'other.test', path: '' }, [other]],
    'a path': [{ kind: 'site', host: 's.test', path: '/docs' }, ['docs/linked']],
    'a language with its regions': [{ kind: 'language', tag: 'de' }, ['docs/linked']],
    'a page through its alias': [{ kind: 'page', key: urlOf('old') }, ['body']],
    'no page that is gone': [{ kind: 'page', key: urlOf('gone') }, []],
    'all of some': [{ kind: 'all', of: [word('otter'), word('sand')] }, ['body']],
    'any of some': [{ kind: 'any', of: [word('swim'), word('sand')] }, ['body', 'title']],
    'any of none': [{ kind: 'any', of: [] }, []],
    'a page whose identifier has an excluded word only as a part': [
      { kind: 'all', of: [word('socket'), { kind: 'not', of: { kind: 'sequence', words: ['socket'] } }] },
      ['body'],
    ],
  };
  for (const [name, [match, expected]] of Object.entries(cases))
    it(`finds ${name}`, async () => expect(await found(match)).to.eql(expected));

  it('finds boilerplate when that is asked for', async () => {
    expect(await found(word('sitemenu'), { query: { withBoilerplate: true } })).to.eql(['body']);
  });

  it('ranks a title first, pages through the hits, and folds near-identical pages', async () => {
    const { hits, total, totalExact } = await search(word('otter'), otters);
    expect([nameOf(hits[0].url), total, totalExact]).to.eql(['title', 4, true]);
    expect(hits.map(({ score }) => score)).to.eql(hits.map(({ score }) => score).sort((a, b) => b - a));
    expect(hits.filter(({ folded }) => folded > 0).map(({ title, folded }) => [title, folded])).to.eql([['Twin', 1]]);
    expect((await search(word('otter'), { ...otters, offset: 1, limit: 2 })).hits).to.eql(hits.slice(1, 3));
  });

  it('counts up to a limit, by facet, and by host', async () => {
    expect(await search(word('otter'), { limit: 0, countUpTo: 2 })).to.deep.include({
      hits: [],
      total: 2,
      totalExact: false,
    });
    const { hits, total, facets } = await search(word('otter'), { ...otters, groupsByHost: true, wantsFacets: true });
    expect(hits.map(({ host, moreFromHost }) => [host, moreFromHost])).to.eql([
      ['s.test', 2],
      ['sub.other.test:81', 0],
    ]);
    expect([total, facets.hosts]).to.eql([
      2,
      [
        { value: 's.test', count: 3 },
        { value: 'sub.other.test:81', count: 1 },
      ],
    ]);
  });

  it('gives the passage, the missing words and the explanation of a hit', async () => {
    const optional = ['sand', 'mink'].map((label) => ({ label, match: word(label) }));
    const wants = { query: { ...otters.query, optional }, wantsPassages: true, wantsExplanations: true };
    const [{ passage, missingWords, explanation, score, sequence }] = (await search(word('runs'), wants)).hits;
    expect([missingWords, sequence]).to.eql([['mink'], 2]);
    expect(passage.text).to.equal('An otter runs to the river\nbank of sand, with open_socket\n');
    expect(explanation.words[0].fields).to.have.keys('body');
    expect(explanation.words[0].score + explanation.pageRank.score).to.be.closeTo(score, stage.scorePrecision);
  });

  it('shows private pages, and their words, only to those who may see them', async () => {
    expect([await index.size(false), await index.size(true)]).to.eql([
      { pages: 6, hosts: 2 },
      { pages: 7, hosts: 2 },
    ]);
    expect([await found(word('ottoman')), await found(word('ottoman'), access(true))]).to.eql([[], ['secret']]);
    const visible = [
      { form: 'otter', pages: 4 },
      { form: 'otters', pages: 1 },
    ];
    expect(await index.wordsStartingWith('ott', 10, access())).to.eql(visible);
    expect(await index.wordsStartingWith('otto', 10, access(true))).to.eql([{ form: 'ottoman', pages: 1 }]);
    expect(await index.wordsNear('otetr', 1, 10, access())).to.eql(visible.slice(0, 1));
    expect(await index.wordsNear('otter', 1, 10, access())).to.eql(visible);
    expect(await index.wordsNear('ottomen', 2, 10, access())).to.eql([]);
  });

  it('answers nothing once the budget is spent', async () => {
    expect(await search(word('otter'), { budget: { left: 0 } })).to.deep.include({ hits: [], totalExact: false });
  });
});
