import { expect } from 'chai';
import { markedWords, searchable, urlOf } from '../support/searching.js';
import { stage } from '../support/stage.js';

const filler = (seed, count) =>
  Array.from(
    { length: count },
    (_, n) => `<p>Filler ${seed}${n} says little, and goes on for a while to fill its line.`,
  ).join('');
const sections = (texts) => texts.map((text, n) => `<h2 id=s${n}>Part ${n}</h2><p>${text}${filler('f', 8)}`).join('');
const others = Object.fromEntries(
  Array.from({ length: 12 }, (_, n) => [`other${n}`, `<title>Other ${n}</title><p>Nothing much, ${n}.`]),
);
const sum = (numbers) => numbers.reduce((total, each) => total + each, 0);
const sumOf = ({ words, proximity, wholeName, pageRank, signals = [] }) =>
  sum([proximity, wholeName, ...[pageRank, ...words, ...signals].map(({ score }) => score)]);

describe('a question', () => {
  const QUESTION = 'how do I merge the ledgers of a branch';
  let index;
  before(async () => {
    const ANSWER = 'A branch that closes sends in all of its old ledgers, which the office will later merge.';
    index = await searchable({
      ...others,
      scattered: `<title>Office</title>${sections(['Merge, then merge.', 'Ledgers and ledgers.', 'A branch, any branch.', 'Tea.'])}`,
      answer: `<title>Handbook</title>${sections(['Tea.', 'Coffee.', `It is simple. ${ANSWER}`, 'Milk.'])}`,
      short: '<title>Renewing a parking permit</title><p>To renew your parking permit, ask at the desk.',
      tome: `<title>Everything</title>${Array.from({ length: 1200 }, (_, n) => `<h2 id=s${n}>Page ${n}</h2><p>${n % 100 ? 'Nothing of note' : 'We renew each parking permit'} is on page ${n}, which is like the others.`).join('')}<h2 id=last>Last</h2><p>Oil the turnstile weekly.`,
    });
  });

  it('finds the one section that answers before a page that has each word somewhere', async () => {
    const { results } = await index.search(QUESTION);
    expect(results.map(({ url }) => url)).to.eql([urlOf('answer'), urlOf('scattered')]);
    expect(results[0].section.anchor).to.equal('s2');
    expect(markedWords(results[0])).to.eql(['branch', 'ledgers', 'merge']);
  });

  it('has an explanation that adds up, sections included', async () => {
    for (const { score, explanation } of (await index.search(QUESTION, { explain: true })).results) {
      expect(sumOf(explanation)).to.be.closeTo(score, stage.scorePrecision);
      for (const { score: ofWord, fields } of explanation.words)
        expect(sum(Object.values(fields))).to.be.closeTo(ofWord, stage.scorePrecision);
      expect(explanation.words[0].fields.sections).to.be.above(0);
    }
  });

  it('puts a short page about it above a huge one, whose last section is still found', async () => {
    for (const query of ['how can I renew my parking permit', 'renew parking permit'])
      expect(await index.ranked(query), query).to.eql(['short', 'tome']);
    expect((await index.search('when should I oil the turnstile')).results[0].section.anchor).to.equal('last');
  });

  it('raises short pages that use the words of the best ones', async () => {
    const pages = Array.from({ length: 10 }, (_, n) => [`p${n}`, `<p>Wing flutter: aileron damping ${n}.`]);
    const { search } = await searchable({
      ...others,
      ...Object.fromEntries(pages),
      alike: '<p>Flutter, with aileron damping.',
      unlike: '<p>Flutter, of hearts.',
    });
    const { results } = await search('what is the cause of wing flutter', { size: 20, explain: true });
    expect(results.slice(-2).map(({ url }) => url)).to.eql([urlOf('alike'), urlOf('unlike')]);
    expect(sumOf(results[0].explanation)).to.be.closeTo(results[0].score, stage.scorePrecision);
  });
});

describe('a short query', () => {
  let index;
  before(async () => {
    index = await searchable({
      ...others,
      strong: '<title>Parental leave</title><h1>Parental leave</h1><p>Parental leave is paid.',
      weak: `<title>Minutes</title><p>Parental evening.${filler('a', 9)}<p>Leave the room.${filler('b', 9)}<p>Rules of chess.`,
      faint: `<title>Games</title><p>Rules.${filler('c', 9)}<p>Leave.`,
    });
  });

  it('ranks a strong partial match above a weak full one, and says what it lacks', async () => {
    const { results, total, partial, facets } = await index.search('parental leave rules', { facets: true });
    expect(results.map(({ url, missingWords }) => [url, missingWords])).to.eql([
      [urlOf('strong'), ['rules']],
      [urlOf('weak'), []],
    ]);
    expect([total, facets.hosts[0].count, partial]).to.eql([2, 2, true]);
  });

  it('holds to operators, phrases and exclusions', async () => {
    for (const query of [
      'parental leave "rules"',
      'parental leave AND rules',
      'parental leave +rules',
      'parental leave rules -paid',
      'what are the parental leave +rules -games',
    ])
      expect(await index.found(query), query).to.eql(['weak']);
  });
});

describe('a pasted message', () => {
  let index;
  before(async () => {
    index = await searchable({
      ...others,
      help: '<title>Troubles</title><p>The error relation "foo" does not exist means a wrong schema. Could not open file means no rights. Die Tabelle wurde nicht gefunden.',
      shop: '<title>Orders</title><p>Orders of the shop. Alice keeps home reports on orders.',
    });
  });

  it('finds its page despite the names, values and paths in it', async () => {
    for (const query of [
      'ERROR: relation "orders" does not exist',
      'relation "shop_orders_2031" does not exist',
      "could not open file '/home/alice/shop/orders/reports.csv'",
      'Tabelle „kunden_alt“ wurde nicht gefunden',
    ])
      expect((await index.ranked(query))[0], query).to.equal('help');
  });

  it('says so, and offers the query that keeps the phrase', async () => {
    const [{ kind, words, alternative }] = (await index.search('ERROR: relation "orders" does not exist')).notices;
    expect([kind, words, alternative]).to.eql([
      'pastedMessage',
      ['orders'],
      'ERROR: relation +"orders" does not exist',
    ]);
    expect(await index.found(alternative)).to.eql(['shop']);
  });

  it('is not seen in a question with a phrase', async () => {
    expect(await index.found('what does a wrong schema mean for "orders"')).to.eql(['shop']);
    expect(await index.found('what does a wrong "schema of orders" mean')).to.eql([]);
  });
});

describe('a snippet', () => {
  let search;
  const first = async (query) => (await search(query)).results[0];
  before(async () => {
    const topics = ['Planting bulbs', 'Pruning roses', 'Watering lawns'];
    const long = (n) => `Sentence ${n} rambles on, e.g. about Dr. Ash, for quite some time before it ends. `;
    ({ search } = await searchable({
      garden: `<title>Garden</title><h1>Garden</h1><ul>${topics.map((topic, n) => `<li><a href=#t${n}>${topic}</a>`).join('')}</ul><p>All that grows behind the house.
        ${topics.map((topic, n) => `<h2 id=t${n}>${topic}</h2><p>Do it in month ${n}.`).join('')}<h2>Sheds</h2><p>Creosote them.`,
      prose: `<p>${[1, 2, 3, 4, 5].map(long).join('')}The walrus sleeps on ice. ${[6, 7, 8, 9].map(long).join('')}`,
      code: `<pre>${Array.from({ length: 60 }, (_, n) => `  step_${n} = run(${n === 30 ? 'gizmo' : n}). Then()`).join('\n\n')}</pre>`,
      loops: '<p>Look for a break in the for loop, for it ends the loop.',
      de: '<html lang=de><p>Die Wohnungen und die Garagen kann man mit der Karte öffnen.',
      ar: '<html lang=ar><p>يمكن استعارة الكتب من المكتبة في الصباح.',
      zh: '<html lang=zh><p>今天下雨。学校的图书馆周末开放。',
    }));
  });

  it('is whole sentences', async () => {
    expect((await first('walrus')).snippet).to.match(
      /^The walrus sleeps on ice\.( Sentence \d rambles on, e\.g\. about Dr\. Ash, [^.]+ ends\.)+$/,
    );
  });

  it('is whole lines of code', async () => {
    const lines = (await first('gizmo')).snippet.split('\n');
    expect(lines[0]).to.equal('step_30 = run(gizmo). Then()');
    for (const line of lines) expect(line).to.match(/^step_\d+ = run\(\w+\)\. Then\(\)$/);
  });

  it('is the text of the section that the link opens, without its heading or the table of contents', async () => {
    const { snippet, section } = await first('pruning roses');
    expect([snippet, section.anchor, section.heading]).to.eql(['Do it in month 1.', 't1', 'Pruning roses']);
    expect((await first('garden')).snippet).to.equal('All that grows behind the house.');
    expect(await first('creosote')).to.include({ snippet: 'Creosote them.', section: undefined });
  });

  it('marks what matched, and not the grammar of the question', async () => {
    expect(markedWords(await first('for loop'))).to.eql(['for', 'loop', 'loop']);
    expect(markedWords(await first('wie kann man die Wohnung mit der Karte öffnen'))).to.eql([
      'Wohnungen',
      'Karte',
      'öffnen',
    ]);
    expect(markedWords(await first('كيف يمكن استعارة الكتب من المكتبة'))).to.eql(['استعارة', 'الكتب', 'المكتبة']);
    expect(markedWords(await first('图书馆是什么时候开放的'))).to.eql(['图书馆', '开放']);
  });
});
