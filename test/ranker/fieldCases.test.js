import { expect } from 'chai';
import { markedWords, searchable } from '../support/searching.js';

async function expectFinds(pages, expected) {
  const { found } = await searchable(pages);
  for (const [query, names] of Object.entries(expected)) expect(await found(query), query).to.deep.equal(names);
}

describe('what other search tools got wrong', () => {
  it('tells C++ and C# from C', () =>
    expectFinds(
      { p1: 'Learn C++.', p2: 'Learn C#, today', p3: 'Vitamin C' },
      { 'c++': ['p1'], 'C#': ['p2'], c: ['p3'], 'Ｃ＋＋': ['p1'] },
    ));

  it('finds identifiers whole and in parts', () => {
    const queries = ['retry', 'max_retry_count', 'opensocket', 'openSocket', 'socket', 'retry_count', 'maxRetryCount'];
    const pages = { p1: 'Set max_retry_count or call openSocket()', p2: 'Count on it, at the max' };
    return expectFinds(pages, Object.fromEntries(queries.map((query) => [query, ['p1']])));
  });

  it('cuts versions, hyphens and colons alike in pages and queries', () =>
    expectFinds(
      { p1: 'Release 3.10.2 adds dry-run. Warning: disk full', p2: 'Release 2.10.3', p3: 'Tagged v4.1.0' },
      { '3.10.2': ['p1'], 'dry-run': ['p1'], 'dry run': ['p1'], 'Warning: disk full': ['p1'], '4.1.0': ['p3'] },
    ));

  it('reads accents and combining marks as part of the word', () =>
    expectFinds(
      { p1: 'piñata', p2: 'pin\u0303ata', p3: 'Łódź', p4: 'किताब', p5: 'कि ताब' },
      { pinata: ['p1', 'p2'], piñata: ['p1', 'p2'], lodz: ['p3'], किताब: ['p4'] },
    ));

  it('searches Japanese and Chinese without spaces', () =>
    expectFinds(
      { p1: '市立図書館は月曜休みです', p2: '地図と書道と旅館', p3: '我家的猫喜欢Linux电脑' },
      { 図書館: ['p1'], 猫喜: ['p3'], 猫: ['p3'], linux: ['p3'], 我家电脑: ['p3'], '"月曜休み"': ['p1'] },
    ));

  it('finds no page by the scattered characters of a word, however large the index', () =>
    expectFinds(
      {
        ...Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`filler${n}`, `天気 ${n}`])),
        p1: '市立図書館は月曜休みです',
        p2: '地図と書道と旅館',
        p3: '市立图书馆周一休息',
        p4: '地图和书法和旅馆',
      },
      { 図書館: ['p1'], 图书馆: ['p3'] },
    ));

  it('searches Korean, Thai and katakana without spaces', () =>
    expectFinds(
      {
        p1: '도서관은 월요일에 쉽니다',
        p2: 'ห้องสมุดปิดวันจันทร์',
        p3: 'パッケージの管理',
        p4: 'สมมุติ มุด',
        p5: 'ケージ パッケ',
      },
      {
        도서관: ['p1'],
        월: ['p1'],
        สมุด: ['p2'],
        ﾊﾟｯｹｰｼﾞ: ['p3'],
        パッケージ管理: ['p3'],
        ['도서관'.normalize('NFD')]: ['p1'],
      },
    ));

  it('indexes stop words and repeats, with their positions', () =>
    expectFinds(
      { p1: 'the end of the road', p2: 'end road', p3: 'bye bye', p4: 'bye now', p5: '<title>while</title>' },
      { '"end of the road"': ['p1'], '"bye bye"': ['p3'], while: ['p5'], '"of the"': ['p1'] },
    ));

  it('keeps highlights in place after text that folding lengthens', async () => {
    const { search } = await searchable({ p1: `${'½ İ ﬁ 🙂 '.repeat(60)}Müller runs daily ${'🙂'.repeat(300)}` });
    const [result] = (await search('muller running')).results;
    expect(markedWords(result)).to.deep.equal(['Müller', 'runs']);
    expect(result.snippet.isWellFormed()).to.equal(true);
  });

  it('shows markup as text, and marks nothing inside it', async () => {
    const { search } = await searchable({
      p1: '<p>Use <code>&lt;h1&gt;Hi&lt;/h1&gt;</code> to mark it. Guitar &amp; amp.',
    });
    const [result] = (await search('mark amp')).results;
    expect(result.snippet).to.equal('Use <h1>Hi</h1> to mark it. Guitar & amp.');
    expect(markedWords(result)).to.deep.equal(['mark', 'amp']);
  });
});
