import { expect } from 'chai';
import { SCHEMA } from '#dist/common/index.js';
import { collapse } from '#dist/ranker/pipeline/collapse.js';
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
    const request = { ...access(), limit: 100, countUpTo: 100, ...more, query };
    const { candidates, ...rest } = await index.retrieve(request);
    const kept = collapse(candidates, more.groupsByHost);
    const pages = await index.fetch(
      kept.map(({ id }) => id),
      request,
    );
    return { ...rest, hits: kept.map((hit, at) => ({ ...hit, ...pages[at], ...pages[at].page })) };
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
    'a language with its regions': [{ kind: 'keyword', name: 'language', filter: 'de' }, ['docs/linked']],
    'no page by a value that none has': [{ kind: 'keyword', name: 'type', filter: 'pdf' }, []],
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

  it('ranks a title first, stops at the limit, and groups near-identical pages', async () => {
    const { hits, total, totalExact } = await search(word('otter'), otters);
    expect([nameOf(hits[0].url), total, totalExact]).to.eql(['title', 4, true]);
    expect(hits.map(({ score }) => score)).to.eql(hits.map(({ score }) => score).sort((a, b) => b - a));
    expect(hits.filter((hit) => hit.duplicateGroup !== 0).map((hit) => [hit.title, hit.groupMatches])).to.eql([
      ['Twin', 2],
    ]);
    expect((await search(word('otter'), { ...otters, limit: 2 })).hits).to.eql(hits.slice(0, 2));
  });

  it('counts up to a limit, by facet, and by host', async () => {
    expect(await search(word('otter'), { limit: 0, countUpTo: 2 })).to.deep.include({
      hits: [],
      total: 2,
      totalExact: false,
    });
    const { hits, total, counts } = await search(word('otter'), {
      ...otters,
      groupsByHost: true,
      countBy: ['host', 'type'],
    });
    expect(hits.map(({ host, moreFromHost }) => [host, moreFromHost])).to.eql([
      ['s.test', 2],
      ['sub.other.test:81', 0],
    ]);
    expect([total, ...counts.map(Object.fromEntries)]).to.eql([
      2,
      { 's.test': 3, 'sub.other.test:81': 1 },
      { html: 4 },
    ]);
  });

  it('fetches the text, the missing words and the scores of a candidate', async () => {
    const optional = ['sand', 'mink'].map((label) => ({ label, match: word(label) }));
    const wants = { query: { ...otters.query, optional }, wantsText: true, wantsScores: true };
    const [{ text, missingWords, scores, score, sequence }] = (await search(word('runs'), wants)).hits;
    expect([missingWords, sequence, text.length]).to.eql([['mink'], 2, 1]);
    expect(text.passage(0).text).to.equal('An otter runs to the river\nbank of sand, with open_socket\n');
    expect(text.boilerplate().text).to.equal('sitemenu\n');
    expect(scores.words[0].frequencies.map(([field]) => field)).to.eql(['body']);
    expect(scores.words[0].score + scores.pageRank.score).to.be.closeTo(score, stage.scorePrecision);
  });

  it('fetches the same after other retrievals', async () => {
    const query = { match: word('otter'), ...otters.query, neighbours: [], name: [], optional: [] };
    const request = { ...access(), query, limit: 10, countUpTo: 10, wantsScores: true };
    const ids = (await index.retrieve(request)).candidates.map(({ id }) => id);
    const atOnce = await index.fetch(ids, request);
    await search(word('river'), { query: { words: [{ word: 'river', weight: 1, kind: 'word' }] } });
    expect(await index.fetch(ids, request))
      .to.have.length(4)
      .and.eql(atOnce);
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

  it('sorts by a date field, with undated pages last', async () => {
    const date = SCHEMA.numbers.find(({ name }) => name === 'date');
    const { value } = date;
    const dated = stage.searchPlace();
    date.value = ({ document }) => Date.parse(document.title);
    const titles = { a: '2021-01-01', b: 'otter', c: '2023-01-01', d: '1960-01-01' };
    await dated
      .index(Object.entries(titles).map(([name, title]) => page(name, `<title>${title}</title><p>otter ${name}`)))
      .finally(() => (date.value = value));
    const { index: sorting } = await dated.source.acquire();
    const sorted = async (descending, limit) => {
      const query = { match: word('otter'), ...otters.query, neighbours: [], name: [], optional: [] };
      const request = { ...access(), query, limit, countUpTo: 0, sortBy: { field: 'date', descending } };
      const ids = (await sorting.retrieve(request)).candidates.map(({ id }) => id);
      return (await sorting.fetch(ids, request)).map((fetched) => nameOf(fetched.page.url)).join('');
    };
    expect([await sorted(true, 4), await sorted(false, 4), await sorted(true, 1)]).to.eql(['cadb', 'dacb', 'c']);
  });

  it('answers nothing once the budget is spent', async () => {
    expect(await search(word('otter'), { budget: { left: 0 } })).to.deep.include({ hits: [], totalExact: false });
  });
});
