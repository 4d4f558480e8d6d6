import { expect } from 'chai';
import { markedWords, page, searchable } from '../support/searching.js';

const inLanguage = (language, text) => `<html lang=${language}><p>${text}`;

/** Each has a language, and two ways to write one thing. */
const PAIRS = {
  'split or joined words': [
    ['en', 'tidetable', 'tide table'],
    ['en', 'wheelbarrow', 'wheel barrow'],
    ['en', 'oncall', 'On-call'],
    ['en', 'mother-in-law', 'motherinlaw', 'one way'],
    ['ru', 'вебсайт', 'веб сайт'],
  ],
  'regional spellings': [
    ['en', 'colour', 'color'],
    ['en', 'customize', 'customise'],
    ['en', 'containerisation', 'containerization'],
    ['en', 'theatres', 'theaters'],
    ['en', 'catalogue', 'catalog'],
    ['de', 'Photographie', 'Fotographie'],
    ['pt', 'contacto', 'contato'],
  ],
  numbers: [
    ['en', '2025550142', '202) 555-0142'],
    ['en', '0612345678', '06.12.34.56.78'],
    ['en', '303-555-0199', '303.555.0199'],
    ['en', '1250000', '1,250,000'],
    ['en', 'DE89370400440532013000', 'DE89 3704 0044 0532 0130 00'],
    ['ar', '1445', '١٤٤٥'],
  ],
  'spelled-out letters': [
    ['de', 'Gebuehren', 'Gebühren'],
    ['en', 'München', 'Muenchen'],
    ['da', 'Aarhus', 'Århus'],
    ['no', 'Tromsoe', 'Tromsø'],
  ],
  compounds: [
    ['de', 'Fahrrad Versicherung', 'Fahrradversicherung'],
    ['de', 'Arbeit Vertrag', 'Arbeitsvertrag', 'one way'],
  ],
  'attached particles': [
    ['he', 'בספרייה', 'ספרייה'],
    ['ar', 'وبالمكتبة', 'مكتبة'],
    ['ko', '도서관에서', '도서관'],
  ],
  inflections: [
    ['pl', 'faktura', 'faktury'],
    ['pl', 'urlop', 'urlopów'],
    ['cs', 'smlouva', 'smlouvou'],
    ['hr', 'ugovor', 'ugovorima'],
    ['lv', 'grāmata', 'grāmatas'],
    ['uk', 'рахунок', 'рахунку'],
  ],
  scripts: [
    ['zh', '图书馆', '圖書館'],
    ['zh', '头发', '頭髮'],
    ['ja', 'りんご', 'リンゴ'],
    ['sr', 'opština', 'општина'],
    ['fa', 'كيفيت', 'کیفیت'],
  ],
};

describe('variants of words', () => {
  const pairs = Object.values(PAIRS).flat();
  const pagesOf = (side) =>
    pairs.map((pair, at) => page(`${'ab'[side]}/p${at}`, inLanguage(pair[0], `Qq ${pair[side + 1]} zz`)));
  let both;
  let sides;
  before(async () => {
    both = await searchable([...pagesOf(0), ...pagesOf(1), page('decoy', 'A timetable, and a call to 發 someone')]);
    sides = [await searchable(pagesOf(0)), await searchable(pagesOf(1))];
  });

  for (const [kind, own] of Object.entries(PAIRS)) {
    it(`find and mark ${kind}, and put the exact form first`, async () => {
      for (const pair of own) {
        for (const side of pair[3] ? [0] : [0, 1]) {
          const [query, written] = [pair[side + 1], pair[2 - side]];
          const [exact, other] = [side, 1 - side].map((each) => `${'ab'[each]}/p${pairs.indexOf(pair)}`);
          expect((await both.ranked(query)).slice(0, 2), query).to.deep.equal([exact, other]);
          const [first] = (await sides[1 - side].search(query)).results;
          expect(first?.url, query).to.contain(other);
          expect(first.missingWords, query).to.deep.equal([]);
          const letters = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');
          // A Korean particle that a page has is not part of the word.
          expect(letters(markedWords(first).join('')), query).to.be.oneOf([letters(written), query]);
        }
      }
    });
  }

  it('leave phrases and exclusions as they are typed', async () => {
    expect(await both.found('"colour"')).to.have.lengthOf(1);
    expect(await both.found('color -colour')).to.have.lengthOf(1);
  });

  it('are no halves that meet as often the other way round, unless no page has the word', async () => {
    const halves = { a: 'A pan try', b: 'The pan try', c: 'Try pan', d: 'A side board', e: 'The side board' };
    const known = await searchable({ ...halves, whole: 'A pantry with a sideboard' });
    expect(await known.ranked('pantry')).to.deep.equal(['whole']);
    expect(await known.ranked('sideboard')).to.have.members(['whole', 'd', 'e']);
    expect(await (await searchable(halves)).ranked('pantry')).to.include.members(['a', 'b']);
  });

  it('add up to the score in an explanation', async () => {
    for (const { score, explanation } of (await both.search('colour', { explain: true })).results) {
      const { words, proximity, wholeName, pageRank, signals = [] } = explanation;
      const parts = [...words, ...signals, pageRank].map((part) => part.score);
      expect(parts.reduce((sum, part) => sum + part, proximity + wholeName)).to.be.closeTo(score, score / 1000);
    }
  });
});

describe('words', () => {
  let index;
  before(async () => {
    index = await searchable([
      ...Object.entries({
        settings: 'The configuration of the server',
        login: 'Authentication by token',
        rare: 'The auth of a server',
        outage:
          '<meta itemprop=keywords content="postmortem,"><meta property=article:tag content=storage><p>We were down',
        cart: 'A cart',
        maps: 'On cartography, categories and four poets',
        pot: 'A pot for tea',
        phone: '<title>Phones</title>Our app runs on iOS and on other systems, and draws with their GPUs',
        io: '<title>IO</title><h1>IO</h1>Buffered IO and raw IO',
        json: '<title>JSON functions</title><p>The <code>->></code> operator gets a field as text, among many other things',
        usage: `<title>Reports</title><pre>${"SELECT data ->> 'name' FROM t;\n".repeat(6)}</pre>`,
        table: '<title>Text</title><table><tr><td>text || text<td>Joins two strings, end to end</table>',
        joining: '<title>Names</title><pre>SELECT first || middle || last</pre>',
        arrow: '<title>Pointers</title><p>The -> operator follows a pointer',
        chaining: '<title>Optional chaining (?.)</title><p>It reads a property of what may be null, as in a ?. b',
        operators: '<title>Operator</title><h1>Operator</h1><p>An operator is a sign. Which operator?',
        shift: '<h1>operator&lt;&lt;</h1><p>Writes to a stream, rock & roll',
        bike: inLanguage('de', 'Unsere Fahrradversicherung zahlt bei Diebstahl'),
        parts: inLanguage('de', 'Ein Vertrag über die Miete'),
        safety: inLanguage('de', 'Die Versicherung'),
        bank: inLanguage('nl', 'De fietsverzekering van de bank'),
        book: inLanguage('nl', 'Een bok'),
        school: inLanguage('fr', 'Près de l’école et de lʼhôpital'),
        library: inLanguage('it', 'Una università'),
        flats: inLanguage('en', 'Wir vermieten Wohnungen, die hell sind und auf den Park sehen'),
        quote: inLanguage('en', 'The sign on the door of this shop is for you: "das ist nicht gut"'),
      }).map(([name, html]) => page(name, html)),
      page('secret', 'Sequestration and sequins', { private: true }),
    ]);
  });

  const marked = async (query) => markedWords((await index.search(query)).results[0]);

  it('are found when folding makes them longer than a token may be', async () => {
    const [sharp, ligature] = ['ß'.repeat(100), 'ﬃ'.repeat(60)];
    const long = await searchable({ sharp: `An odd ${sharp} word`, ligature: `An odd ${ligature} word` });
    expect(await long.found(sharp)).to.deep.equal(['sharp']);
    expect(await long.found(`"odd ${ligature}"`)).to.deep.equal(['ligature']);
  });

  it('put first the page that defines a symbol, and mark it', async () => {
    expect(await index.ranked('->>')).to.deep.equal(['json', 'usage']);
    expect(await index.ranked('->')).to.deep.equal(['arrow']);
    const firsts = {
      '||': 'table',
      '?.': 'chaining',
      '?. operator': 'chaining',
      '"?."': 'chaining',
      'operator<<': 'shift',
    };
    for (const [query, name] of Object.entries(firsts)) expect((await index.ranked(query))[0], query).to.equal(name);
    expect(await marked('->>')).to.deep.equal(['->>']);
  });

  it('ask for no symbol that is only punctuation, and run phrases across one', async () => {
    expect(await index.search('pot -> tea')).to.include({ total: 1, partial: false });
    expect(await index.search('tea &')).to.include({ total: 1, partial: false });
    expect(await index.found('"rock roll"')).to.deep.equal(['shift']);
  });

  it('find a word by its start, after the word itself, and say so', async () => {
    const { results, notices } = await index.search('config');
    expect(markedWords(results[0])).to.deep.equal(['configuration']);
    expect(notices).to.have.lengthOf(1);
    expect(notices[0]).to.deep.include({ kind: 'longerWords', words: ['config'] });
    expect(await index.found('configs')).to.deep.equal(['settings']);
    expect(await index.ranked('auth')).to.deep.equal(['rare', 'login']);
    expect(await index.found('"auth"')).to.deep.equal(['rare']);
  });

  it('take no ordinary word for a short form, or for another spelling', async () => {
    expect(await index.found('cart')).to.deep.equal(['cart']);
    expect(await index.found('cat')).to.deep.equal([]);
    expect(await index.found('poet')).to.deep.equal(['maps']);
    expect(await index.found('four')).to.deep.equal(['maps']);
    expect(await index.found('boek')).to.deep.equal([]);
  });

  it('name no word of a private page to a visitor', async () => {
    expect(await index.found('sequ', { seesPrivate: true })).to.deep.equal(['secret']);
    expect(await index.search('sequ')).to.deep.include({ total: 0, notices: [] });
  });

  it('find a post by its tags', async () => {
    for (const tag of ['postmortem', 'storage']) expect(await index.found(tag)).to.deep.equal(['outage']);
  });

  it('tell an acronym from a plural', async () => {
    for (const query of ['iOS', 'ios']) expect((await index.ranked(query))[0]).to.equal('phone');
    expect((await index.ranked('IO'))[0]).to.equal('io');
    expect(await index.found('GPU')).to.deep.equal(['phone']);
  });

  it('find compounds by a member, and members by their compound', async () => {
    expect(await index.ranked('Versicherung')).to.deep.equal(['safety', 'bike']);
    expect(await marked('Fahrrad')).to.deep.equal(['Fahrradversicherung']);
    expect(await index.found('verzekering')).to.deep.equal(['bank']);
    expect(await index.found('Mietvertrag')).to.deep.equal(['parts']);
    expect(await index.found('Sicherung')).to.not.include('safety');
  });

  it('find a word with or without an elided article', async () => {
    for (const query of ['école', "l'école", 'qu’école', 'hôpital'])
      expect(await index.found(query)).to.deep.equal(['school']);
    expect(await index.search("dell'università")).to.include({ total: 1, partial: false });
  });

  it('stem a page by the language that it is in, whatever it declares', async () => {
    expect(await index.search('Wohnung')).to.deep.include({ total: 1, notices: [], correction: undefined });
    expect(await index.found('Park lang:de')).to.deep.equal(['flats']);
    expect(await index.found('shop lang:en')).to.deep.equal(['quote']);
  });
});
