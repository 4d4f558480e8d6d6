import { expect } from 'chai';
import fc from 'fast-check';
import { RequestError } from '#dist/ranker/index.js';
import { page, searchable } from '../support/searching.js';

describe('the query language', () => {
  let index;
  before(async () => {
    index = await searchable({
      otter: '<title>River otter</title><h1>Habits</h1><p>Otters eat fish.<p>They sleep afloat.',
      stoat: '<title>Stoat</title><p>A stoat is no river otter, and eats voles.',
      'tools/ls': '<title>Listing</title><p>Run ls -l or ls -la with --force, then tar -xvf it.',
      'tools/lsof': '<title>Open files</title><p>Unlike ls it shows sockets.',
      'http://de.other.test:8080/haus': '<html lang="de-AT"><title>Otter</title><p>Die Häuser der Otter',
    });
  });
  const GERMAN = 'http://de.other.test:8080/haus';

  const cases = {
    'otter fish': ['otter'],
    '"eat fish"': ['otter'],
    '“river otter” voles': ['stoat'],
    '"fish eat"': [],
    '"eats fish"': [],
    '"otter habits"': [],
    '"habits otters"': [],
    '"fish they"': [],
    '"fish eat" otter': [],
    'otter -voles': [GERMAN, 'otter'],
    'otter -"river otter"': [GERMAN],
    'otter -site:s.test': [GERMAN],
    'fish OR sockets': ['otter', 'tools/lsof'],
    'river fish OR sockets': ['otter'],
    'afl*': ['otter'],
    'intitle:otter': [GERMAN, 'otter'],
    'INTITLE:"open files"': ['tools/lsof'],
    'intitle:list*': ['tools/ls'],
    'inurl:tools/lsof': ['tools/lsof'],
    'inurl:river': [],
    'otter site:other.test': [GERMAN],
    'otter site:her.test': [],
    'site:http://s.test/tools/': ['tools/ls', 'tools/lsof'],
    'site:s.test/tools/ls': ['tools/ls'],
    'otter site:other.test site:s.test/stoat': [GERMAN, 'stoat'],
    'otter lang:de': [GERMAN],
    'otter lang:de-ch': [],
    'ls -l': ['tools/ls'],
    'ls -la': ['tools/ls'],
    'tar -xvf': ['tools/ls'],
    'run --force': ['tools/ls'],
    '-voles': [],
    '"eat fish': ['otter'],
    'otter AND fish': ['otter'],
    'a-float': ['otter'],
    'eat (fish)': ['otter'],
    '* - ""': [],
  };
  for (const [query, names] of Object.entries(cases)) {
    it(`reads ${query}`, async () => expect(await index.found(query)).to.deep.equal(names));
  }

  it('opens no phrase at a quotation mark after a digit', async () => {
    const { found } = await searchable({ p1: 'A screen of 32 or 40 inches' });
    expect(await found('32" screen 40"')).to.deep.equal(['p1']);
    expect(await found('"of 32" screen')).to.deep.equal(['p1']);
  });

  it('matches no unspaced phrase across punctuation', async () => {
    const { found } = await searchable({ p1: '北京大学', p2: '我在北京。大学很多' });
    expect(await found('"北京大学"')).to.deep.equal(['p1']);
    expect(await found('大学 -北京大学')).to.deep.equal(['p2']);
  });

  it('takes site and language as filters too', async () => {
    expect(await index.found('otter', { site: 'de.other.test:8080' })).to.deep.equal([GERMAN]);
    expect(await index.found('otter', { language: ' DE ' })).to.deep.equal([GERMAN]);
  });

  it('stems by the language of the page, which the searcher need not name', async () => {
    expect(await index.found('haus')).to.deep.equal([GERMAN]);
    expect(await index.found('häusern')).to.deep.equal([GERMAN]);
  });

  it('answers whatever is typed, with highlights inside the snippet', async () => {
    const piece = fc.constantFrom(
      ...'otter ls OR - " “ * site: lang: intitle: inurl: ( \\ 猫 _ % \u0301 \ud800 ﾞ'.split(' '),
      ' ',
    );
    const text = fc
      .array(fc.oneof(piece, fc.string({ unit: 'binary', maxLength: 2 })))
      .map((pieces) => pieces.join(''));
    const property = fc.asyncProperty(text, async (query) => {
      for (const { snippet, highlights } of (await index.search(query, { explain: true })).results) {
        const ends = highlights.flat();
        expect(ends).to.deep.equal(ends.toSorted((a, b) => a - b));
        expect(ends.at(-1) ?? 0).to.be.at.most(snippet.length);
      }
      expect(await index.service.complete({ query })).to.be.an('array');
    });
    await fc.assert(property, { seed: 4, numRuns: 500 });
  });

  it('refuses a request past a limit, and names the parameter', async () => {
    const requests = { query: 'x'.repeat(4097), size: 101, page: 101, site: 'a b', language: 'deutsch' };
    for (const [parameter, value] of Object.entries(requests)) {
      const error = await index.search('otter', { [parameter]: value }).catch((thrown) => thrown);
      expect(error).to.be.instanceOf(RequestError).and.include({ parameter });
    }
  });

  describe('when pages lack words', () => {
    const lacks = ({ results }) => results.map(({ url, missingWords }) => [url.split('/').at(-1), ...missingWords]);

    it('ranks partial matches for a short query only if nothing has all its words', async () => {
      expect(await index.search('river voles')).to.include({ partial: false, total: 1 });
      expect(lacks(await index.search('voles sockets'))).to.have.deep.members([
        ['stoat', 'sockets'],
        ['lsof', 'voles'],
      ]);
    });

    it('ranks partial matches for a sentence, and asks for none of its stop words', async () => {
      expect(lacks(await index.search('what does a river stoat eat?'))).to.deep.equal([['stoat'], ['otter', 'stoat']]);
    });

    it('takes a lone letter or a word in capitals for a name, but not the end of a contraction', async () => {
      expect(lacks(await index.search("what's the T of US for voles"))).to.deep.equal([['stoat', 'T', 'US']]);
    });

    it('keeps phrases and exclusions in a sentence', async () => {
      expect(await index.found('what does a river stoat eat "sleep afloat"')).to.deep.equal(['otter']);
      expect(await index.found('what does a river stoat eat "afloat sleep"')).to.deep.equal([]);
      expect(await index.found('what does a river stoat eat -fish')).to.deep.equal(['stoat']);
    });

    it('never loosens a phrase, and offers the query without quotation marks if that finds something', async () => {
      const prose = 'I would like to know what it is that a stoat does with';
      expect(await index.search(`${prose} "afloat sleep"`)).to.include({
        total: 0,
        suggestion: `${prose} afloat sleep`,
      });
      expect(await index.search('"fish eat" -"sea otter"')).to.include({
        total: 0,
        suggestion: 'fish eat -"sea otter"',
      });
      expect(await index.search('"zzzzz qqqqq"')).to.include({ total: 0, suggestion: undefined });
    });

    it('lets its rare head stand in for a word of two ideographs that few pages have', async () => {
      const others = Array.from({ length: 60 }, (_, number) => page(`p${number}`, `桌子${number}`));
      const { search } = await searchable([page('whole', '红色的鞋子'), page('part', '运动鞋'), ...others]);
      expect(lacks(await search('鞋子'))).to.deep.equal([['whole'], ['part', '鞋子']]);
    });
  });
});
