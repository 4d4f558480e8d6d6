import { expect } from 'chai';
import fc from 'fast-check';
import porter from 'porter-stemmer';
import { foldWord, guessLanguage, Lexicon, looseTerms, Tokenizer, wordParts } from '#dist/common/index.js';
import { termsOf } from '../../support/terms.js';

function tokensOf(text) {
  const tokens = [];
  for (const tokenizer = new Tokenizer(text); tokenizer.next();)
    tokens.push(text.slice(tokenizer.start, tokenizer.end));
  return tokens;
}

const anyText = fc.string({
  unit: fc.oneof(fc.constantFrom(...'aZ1._+# é猫'), fc.string({ unit: 'binary', maxLength: 1 })),
});

describe('the tokenizer', () => {
  const cases = {
    'C++, C# and C.': ['C++', 'C#', 'and', 'C'],
    'a+b a++b page#top C++11': ['a', 'b', 'a', 'b', 'page', 'top', 'C++', '11'],
    'v3.10.2. os.path 1,5': ['v3.10.2', 'os', 'path', '1', '5'],
    "dry-run __init__ it's": ['dry', 'run', '__init__', 'it', 's'],
    'किताब pin\u0303ata hy\u00adphen': ['किताब', 'pin\u0303ata', 'hy\u00adphen'],
    '喜欢Linux电脑🙂': ['喜', '欢', 'Linux', '电', '脑', '🙂'],
    'น้ำ ｶﾞｽ': ['น้', 'ำ', 'ｶﾞ', 'ｽ'],
  };
  for (const [text, tokens] of Object.entries(cases)) {
    it(`cuts ${text}`, () => expect(tokensOf(text)).to.deep.equal(tokens));
  }

  it('gives well-formed tokens in order, each of which is one token by itself', () => {
    const property = fc.property(anyText, (text) => {
      for (const token of tokensOf(text)) {
        expect(token.isWellFormed()).to.equal(true);
        expect(tokensOf(token)).to.deep.equal([token]);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('folding', () => {
  it('joins cases, widths and accents', () => {
    const spellings = {
      ŁÓDŹ: 'lodz',
      İstanbul: 'istanbul',
      Straße: 'strasse',
      ＡＢＣ: 'abc',
      ﬁn: 'fin',
      ｶﾞ: 'ガ',
      Ёж: 'еж',
    };
    for (const [word, form] of Object.entries(spellings)) expect(foldWord(word)).to.equal(form);
    expect(foldWord('ΟΔΌΣ')).to.equal(foldWord('οδός'));
    expect(foldWord('كِتَاب')).to.equal('كتاب');
  });

  it('keeps the marks that make another letter', () => {
    for (const word of ['мой', 'किताब', 'が']) expect(foldWord(word)).to.equal(word);
  });
});

describe('terms', () => {
  it('splits identifiers, and neither plain words nor hashes', () => {
    expect(wordParts('parseHTTPResponse_v2')).to.deep.equal(['parse', 'HTTP', 'Response', 'v', '2']);
    expect(wordParts('python3.11')).to.deep.equal(['python', '3.11']);
    expect(wordParts('notepad++')).to.deep.equal(['notepad']);
    for (const word of ['Plain', 'URLs', 'C++', '3.10.2', 'a1b2c3d4e5f6']) expect(wordParts(word)).to.deep.equal([]);
  });

  it('gives the forms of a word one stem, by the language of the page or the script of the word', () => {
    const families = [
      ['en', 'travel', 'traveler', 'Traveling'],
      ['en', 'mouse', 'mice'],
      ['en', 'running', 'ran'],
      ['de', 'Haus', 'Häuser'],
      ['fr', 'installer', 'installées'],
      ['en', 'пакет', 'пакетами'],
      ['en', 'كتاب', 'الكتاب'],
    ];
    for (const [language, base, ...forms] of families) {
      for (const form of forms) expect(termsOf(form, language)).to.include(looseTerms(base, language)[0]);
    }
  });

  it('analyses any text without an error, and the same whatever the lexicon has seen before', () => {
    const lexicon = new Lexicon();
    const languages = fc.constantFrom('en', 'de', 'fr', 'tr', 'fi', 'hu', 'id', 'ro', 'lt');
    const scripts = fc.stringMatching(/^(?:[a-zäéı]{1,9}|[а-я]{1,9}|[α-ω]{1,9}|[ء-ي]{1,9}|[अ-ह]{1,9}|[அ-ஔ]{1,9})$/);
    const property = fc.property(fc.oneof(anyText, scripts), languages, (text, language) => {
      for (const tokenizer = new Tokenizer(text); tokenizer.next();) {
        const surface = tokenizer.surface();
        const terms = termsOf(surface, language, lexicon);
        expect(terms).to.deep.equal(termsOf(surface, language));
        expect(terms[0]).to.equal(`=${foldWord(surface)}`);
        expect(terms).to.include.members(
          [surface, ...wordParts(surface)].flatMap((each) => looseTerms(each, language)),
        );
      }
    });
    fc.assert(property, { seed: 3, numRuns: 2000 });
  });

  it('gives the Porter stem of an English word, whatever its last letters', () => {
    const letters = [...'abcdefghijklmnopqrstuvwxyz'];
    for (const start of ['generalizati', 'hopef', 'conditi', 'relationali', 'dependa', 'controll', 'walki']) {
      for (const word of letters.flatMap((first) => letters.map((last) => start + first + last)))
        expect(looseTerms(word, 'en')).to.eql([`+${porter.stemmer(word)}:en`]);
    }
  });
});

describe('guessing a language', () => {
  const texts = {
    en: 'This is the page that tells you how to install it.',
    de: 'Das ist die Seite, auf der die Pakete für den Server beschrieben werden.',
    es: 'Esta es la página para los usuarios que instalan el sistema.',
    ru: 'Это страница о пакетах.',
    ja: '市立図書館は月曜休みです',
    zh: '我家的猫喜欢电脑',
    '': 'otter stoat',
  };
  for (const [language, text] of Object.entries(texts)) {
    it(`reads ${text}`, () => expect(guessLanguage(text)).to.equal(language));
  }
});
