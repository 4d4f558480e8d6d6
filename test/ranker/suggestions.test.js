import { expect } from 'chai';
import fc from 'fast-check';
import { FolderIndexSource } from '#dist/ranker/embedded/FolderIndexSource.js';
import { page, searchable } from '../support/searching.js';
import { itInFolder } from '../support/stage.js';

/** Insertions, deletions, changes and swaps of neighbours, by the book. */
function editDistance(a, b) {
  const table = Array.from({ length: a.length + 1 }, (_, i) => Array.from({ length: b.length + 1 }, (_, j) => i + j));
  for (let i = 1; i <= a.length; i++) {
    for (let j = 1; j <= b.length; j++) {
      const swap = a[i - 1] === b[j - 2] && a[i - 2] === b[j - 1] ? table[i - 2][j - 2] + 1 : Infinity;
      table[i][j] = Math.min(
        table[i - 1][j] + 1,
        table[i][j - 1] + 1,
        table[i - 1][j - 1] + (a[i - 1] === b[j - 1] ? 0 : 1),
        swap,
      );
    }
  }
  return table[a.length][b.length];
}

describe('suggestions', () => {
  let index;
  before(async () => {
    index = await searchable({
      p1: 'Configure the replication slot in version 3.10.2',
      p2: 'A cart of replicas and a report',
      p3: 'A card game and a report',
      p4: '<html lang=fr>La sécurité du réseau',
    });
  });

  const corrections = {
    replicaton: 'replication',
    'Configure repilcation slott': 'Configure replication slot',
    replcaton: 'replication',
    'carx game': 'card game',
    'carx replicas -game site:s.test': 'cart replicas -game site:s.test',
    cardgame: 'card game',
    securitte: 'sécurité',
  };
  for (const [query, correction] of Object.entries(corrections)) {
    it(`correct ${query} at once, before any loosening`, async () => {
      expect(await index.search(query))
        .to.include({ query, correction, partial: false })
        .and.have.property('total')
        .above(0);
    });
  }

  it('leave alone what finds something, numbers, and a search that asks for that', async () => {
    expect(await index.search('cart')).to.include({ correction: undefined, total: 1 });
    expect(await index.search('3.10.3')).to.include({ correction: undefined, total: 0 });
    expect(await index.search('replicaton', { correct: false })).to.include({ correction: undefined, total: 0 });
  });

  it('only offer a respelling of a phrase, or of a sentence that has results', async () => {
    expect(await index.search('"card gamme"')).to.include({ total: 0, suggestion: '"card game"' });
    const sentence = await index.search('how do I configure a replicaton slot');
    expect(sentence).to.include({ correction: undefined, suggestion: 'how do I configure a replication slot' });
  });

  it('doubt a rare word when a common one near it fits the query', async () => {
    const common = Array.from({ length: 12 }, (_, n) => page(`p${n}`, `select field table ${n}`));
    const { search } = await searchable([...common, page('rare', 'a fiend')]);
    expect(await search('select fiend')).to.include({ correction: 'select field', total: 12 });
    expect(await search('fiend')).to.include({ correction: undefined, suggestion: 'field', total: 1 });
  });

  it('correct a query as a whole, by the words that occur together', async () => {
    const { search } = await searchable({
      keywords: 'Key words: analyse, analyze, abort and vacuum',
      vacuum: 'Run vacuum analyze at night',
      tuning: 'After a load, vacuum analyze the table',
      shop: 'A cart for every game, and a cart for the road',
      depot: 'No game in this cart',
      poker: 'A card game',
    });
    expect(await search('vaccum analyse')).to.include({ correction: 'vacuum analyze', total: 3 });
    expect(await search('carx gamme')).to.include({ correction: 'card game' });
  });

  it('turn no real word into another', async () => {
    const { search } = await searchable({ leave: 'Parental leave', queue: 'Leave early, or wait an eternity' });
    for (const query of ['maternity leave', 'maternity'])
      expect(await search(query)).to.include({ correction: undefined, suggestion: undefined });
    expect((await search('maternity leave')).results[0].missingWords).to.deep.equal(['maternity']);
    const german = await searchable({ p1: '<html lang=de>Urlaub', p2: '<html lang=de>Butter' });
    expect(await german.search('Mutter Urlaub')).to.include({ correction: undefined });
  });

  it('split a word before they change a letter', async () => {
    const { search } = await searchable({ p1: 'The tide tables', p2: 'A timetable' });
    expect(await search('tidetable')).to.include({ correction: 'tide table', total: 1 });
  });

  it('complete with titles, headings and common phrases, and with one form of a word', async () => {
    const { service } = await searchable([
      page('p1', '<title>CREATE INDEX | Manual</title><p>Use create index concurrently. It indicates a lock.'),
      page('p2', '<p>To create index concurrently takes longer, as indicated. Create indexes early.'),
      page('p3', '<title>Tips</title><h2 id=t>Create index on a view</h2><p>We create index files, indicating why.'),
      page('p4', '<title>Create index of salaries</title>', { private: true }),
      page('p5', '<title>图书馆开放时间</title>'),
    ]);
    const completions = ['create index', 'create index on a view', 'create index concurrently'];
    expect(await service.complete({ query: 'create ind' })).to.deep.equal(completions);
    expect((await service.complete({ query: 'indica' })).filter((each) => !each.includes(' '))).to.have.lengthOf(1);
    expect(await service.complete({ query: '图书' })).to.include('图书馆开放时间');
  });

  it('respell no stop word, and nothing into one', async () => {
    const { search } = await searchable({ p1: 'A net at sea' });
    expect(await search('sea NOT')).to.include({ correction: undefined });
    expect(await search('bat')).to.include({ correction: undefined, total: 0 });
  });

  it('put back an apostrophe or a hyphen before they change a letter', async () => {
    const { search } = await searchable({ p1: "Don't e-mail O'Brien on wi-fi", p2: 'dent emails2 mail brien wife' });
    const spellings = { dont: "don't", obrien: "o'brien", wifi: 'wi-fi' };
    for (const [query, correction] of Object.entries(spellings)) {
      expect(await search(query)).to.include({ correction, total: 1 });
    }
    expect(await (await searchable({ p1: 'e-mail', p2: 'mail' })).search('email')).to.include({ correction: 'e-mail' });
  });

  it('complete a word with İ without a stray dot', async () => {
    const { service } = await searchable({ p1: 'İstanbul' });
    expect(await service.complete({ query: 'ist' })).to.deep.equal(['istanbul']);
  });

  it('complete the last word, with what fits the words before', async () => {
    const complete = (query, more) => index.service.complete({ query, ...more });
    expect(await complete('rep')).to.deep.equal(['report', 'replicas', 'replication']);
    expect(await complete('rep', { size: 1 })).to.deep.equal(['report']);
    expect(await complete('The rep')).to.deep.equal(['The replication']);
    expect(await complete('secu')).to.deep.equal(['sécurité']);
    expect(await complete('rep', { site: 's.test/p3' })).to.deep.equal(['report']);
    expect(await complete('rep ')).to.deep.equal([]);
  });

  itInFolder('find just the words that are near, as a plain comparison with every word does', async () => {
    const word = fc.stringMatching(/^[a-dж]{1,7}$/);
    const words = [...new Set(fc.sample(word, { seed: 1, numRuns: 2000 }))];
    const { data } = await searchable({ '': words.join(' ') });
    const embedded = new FolderIndexSource(data).acquire().index;
    const property = fc.asyncProperty(word, fc.constantFrom(1, 2), async (wanted, edits) => {
      const near = await embedded.wordsNear(wanted, edits, Infinity, { seesPrivate: true, budget: { left: Infinity } });
      expect(near.map(({ form }) => form)).to.have.members(words.filter((each) => editDistance(each, wanted) <= edits));
    });
    await fc.assert(property, { seed: 6, numRuns: 100 });
  });
});
