import { expect } from 'chai';
import { page, searchable } from '../support/searching.js';
import { stage } from '../support/stage.js';

const FILLER = 'Some plain words fill this line so that every page has an ordinary length and no more.';

/** Tries both ways round, so that the order of ties cannot pass the test. */
async function expectFirst(query, better, worse, others = () => ({})) {
  for (const [winner, loser] of [
    ['p1', 'p2'],
    ['p2', 'p1'],
  ]) {
    const { ranked } = await searchable({ [winner]: better, [loser]: worse, ...others(winner, loser) });
    const order = (await ranked(query, { size: 100 })).filter((name) => name === winner || name === loser);
    expect(order[0]).to.equal(winner);
  }
}

const linkingPages = (count, target, text) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, n) => [
      `${target}-from${n}`,
      `<title>${n}</title>Note ${n}: <a href="/${target}">${text}</a>`,
    ]),
  );

describe('ranking', () => {
  it('finds other forms of a word, below the one that was typed', async () => {
    const { ranked } = await searchable({ p1: 'a traveler', p2: 'a travel', p3: 'a traveling' });
    expect(await ranked('travel')).to.have.length(3);
    expect((await ranked('travel'))[0]).to.equal('p2');
    expect((await ranked('traveling'))[0]).to.equal('p3');
  });

  it('finds the base of an irregular form', async () => {
    const { found } = await searchable({ p1: 'a mouse runs', p2: 'the mice ran', p3: 'a rat' });
    expect(await found('mice ran')).to.deep.equal(['p1', 'p2']);
  });

  it('weighs a title over a heading', () =>
    expectFirst('kite', '<title>kite a</title><h2>b c</h2>', '<title>b c</title><h2>kite a</h2>'));

  it('weighs a heading over the body', () => expectFirst('kite', '<h2>kite a</h2><p>b c', '<h2>b c</h2><p>kite a'));

  it('weighs a defined term over a mention', () =>
    expectFirst('kite', '<dl><dt id=k>a kite<dd>flies</dl>', '<p>a kite<p>flies'));

  it('prefers words side by side', () => expectFirst('red kite', `red kite ${FILLER}`, `red ${FILLER} kite`));

  it('prefers a title that is just the query', () =>
    expectFirst('red kite', '<title>Red kite | Birds</title>', '<title>Red kite birds</title>'));

  it('counts the words of the URL', async () => {
    const { ranked } = await searchable({ 'a/b.html': 'a kite flies', 'a/kite.html': 'a kite soars' });
    expect(await ranked('kite')).to.deep.equal(['a/kite.html', 'a/b.html']);
  });

  it('counts the text of incoming links', () =>
    expectFirst('kite', 'kite a', 'kite b', (winner, loser) => ({
      ...linkingPages(2, winner, 'my kite'),
      ...linkingPages(2, loser, 'my page'),
    })));

  it('finds a page by link text alone, but not as a phrase', async () => {
    const { found } = await searchable({ p1: 'a bird', p2: '<a href=/p1>red kite</a>' });
    expect(await found('red kite')).to.deep.equal(['p1', 'p2']);
    expect(await found('"red kite"')).to.deep.equal(['p2']);
  });

  it('counts PageRank', () => expectFirst('kite', 'kite a', 'kite b', (winner) => linkingPages(3, winner, 'here')));

  const honest = `<title>Kite repair at home</title><h1>Mending a kite</h1><p>A torn kite needs tape. ${FILLER} Then the kite flies.`;

  it('does not let a page win by repeating a word', async () => {
    await expectFirst('kite', honest, `<title>Offers</title><p>${'kite '.repeat(500)}`);
    await expectFirst(
      'kite',
      honest,
      `<title>${'kite '.repeat(30)}</title><h1>${'kite '.repeat(50)}</h1><p>${'kite '.repeat(500)}`,
    );
    await expectFirst('kite', honest, `<title>Offers</title><p>${`kite ${FILLER} `.repeat(300)}`);
  });

  it('does not let a page win through a farm of pages that link to it', () =>
    expectFirst('kite', honest, `<title>Offers</title><p>Buy a kite. ${FILLER}`, (_, loser) =>
      linkingPages(80, loser, 'kite'),
    ));

  it('counts a whole farm for less than a few links from real pages', () => {
    const menu = [0, 1, 2, 3, 4].map((n) => `<a href=/real${n}>${n}</a>`).join(' ');
    const realPages = (target) =>
      [0, 1, 2, 3, 4].map((n) => [`real${n}`, `<p>${menu} see <a href=/${target}>kite</a> ${n}`]);
    return expectFirst('kite', honest, `${honest}<p>Buy`.replace('home', 'cost'), (winner, loser) => ({
      ...Object.fromEntries(realPages(winner)),
      ...linkingPages(200, loser, 'kite'),
    }));
  });

  it('still counts very many plain links for more than none', () =>
    expectFirst('kite', 'kite a', 'kite b', (winner) => linkingPages(60, winner, 'here')));

  it('explains a score in parts that add up to it', async () => {
    const { search } = await searchable([
      page('kites', '<title>Red kite</title><h2>Kites</h2><p>The red kite soars.'),
      page('other', '<a href=/kites>kite</a>'),
    ]);
    const [{ score, explanation }] = (await search('red kite', { explain: true })).results;
    const { words, proximity, wholeName, pageRank } = explanation;
    const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
    expect(sum([...words.map((word) => word.score), proximity, wholeName, pageRank.score])).to.be.closeTo(
      score,
      stage.scorePrecision,
    );
    expect(Math.min(proximity, wholeName, pageRank.score)).to.be.above(0);
    expect(words[1].fields).to.have.keys('title', 'url', 'headings', 'body', 'linkText');
    for (const word of words) expect(sum(Object.values(word.fields))).to.be.closeTo(word.score, stage.scorePrecision);
  });
});
