import { expect } from 'chai';
import { aliasEntry } from '../support/pageLog.js';
import { markedWords, nameOf, page, searchable, urlOf } from '../support/searching.js';

const prose = (seed, words) => Array.from({ length: words }, (_, n) => `w${seed}x${n}`).join(' ');
const paragraphs = (seed, count) => Array.from({ length: count }, (_, n) => `<p>${prose(`${seed}${n}`, 40)}.`).join('');

describe('snippets', () => {
  it('quote the passage that best covers the query, and link to its section', async () => {
    const html = `<h2 id=one>One</h2><p>A kite. ${paragraphs('a', 90)}<section id="two & more"><h2>Two¶</h2>
      ${paragraphs('b', 40)}<p>Here the red kite soars.${paragraphs('c', 40)}</section><h2 id=three>Three</h2><p>Red.`;
    const [result] = (await (await searchable({ p1: html })).search('red kites')).results;
    expect(result.snippet)
      .to.match(/^Here the red kite soars\./)
      .and.have.length.below(300);
    expect(markedWords(result)).to.deep.equal(['red', 'kite']);
    expect(result.section).to.deep.equal({ anchor: 'two & more', heading: 'Two', url: urlOf('p1#two%20&%20more') });
  });

  it('join two passages when the words lie apart', async () => {
    const [result] = (
      await (await searchable({ p1: `<p>An otter.${paragraphs('a', 3)}<p>A stoat.` })).search('otter stoat')
    ).results;
    expect(markedWords(result)).to.deep.equal(['otter', 'stoat']);
    expect(result.snippet).to.include(' … ');
  });

  it('mark a phrase only where it stands whole, even deep in one long line', async () => {
    const html = `<p>the end is the road ${prose('a', 5000)} at the end of the road ${prose('b', 5000)}`;
    const [result] = (await (await searchable({ p1: html })).search('"end of the road"')).results;
    expect(markedWords(result)).to.deep.equal(['end of the road']);
  });

  it('find their place in a long line that has no spaces', async () => {
    const { search } = await searchable({ p1: `${'ab-'.repeat(20_500)}otter-${'ab-'.repeat(20_000)}` });
    expect(markedWords((await search('"ab otter ab"')).results[0])).to.deep.equal(['ab-otter-ab']);
  });

  it('use the description when the body has no match', async () => {
    const { search } = await searchable({
      p1: '<title>Birds</title><meta name=description content="All about kites"><p>They soar.',
    });
    expect((await search('kite')).results[0]).to.deep.include({ snippet: 'All about kites', highlights: [[10, 15]] });
    expect((await search('birds')).results[0]).to.deep.include({
      snippet: 'All about kites',
      titleHighlights: [[0, 5]],
    });
    expect((await search('soar')).results[0].snippet).to.equal('They soar.');
  });

  it('stay short for one giant word, which can still be found', async () => {
    const [result] = (await (await searchable({ p1: 'z'.repeat(1e6) })).search('z'.repeat(4000))).results;
    expect(result.snippet).to.have.length.within(100, 600);
  });

  it('can be marked in any text', async () => {
    const mark = (await searchable({ p1: 'x' })).service.highlighter('running "the road" pre* 図書 -otter');
    const text = 'Otters ran the road; the prefix 図書館 図';
    expect(mark(text).map((range) => text.slice(...range))).to.deep.equal(['ran', 'the road', 'prefix', '図書']);
  });
});

describe('results', () => {
  it('fold near-identical pages only when their titles agree', async () => {
    const text = `kite ${prose('a', 200)}`;
    const { search } = await searchable({
      v1: `<title>Guide</title><p>${text} one`,
      v2: `<title>Guide</title><p>${text} two`,
      renamed: `<title>Manual</title><p>${text} three`,
      other: `<title>Guide</title><p>kite ${prose('b', 200)}`,
    });
    const { results, total } = await search('kite');
    expect(total).to.equal(3);
    expect(results.filter(({ folded }) => folded === 1).map(({ url }) => nameOf(url)[0])).to.deep.equal(['v']);
    for (const [word, name] of [
      ['one', 'v1'],
      ['two', 'v2'],
    ]) {
      expect((await search(word)).results[0]).to.include({ url: urlOf(name), folded: 0 });
    }
  });

  const hosts = (count) =>
    searchable(
      Array.from({ length: count * 3 }, (_, n) =>
        page(`http://h${n % count}.test/${n}`, `<html lang=${n < 2 ? 'de' : 'en'}>kite ${n}`),
      ),
    );

  it('are grouped by host by default only past twenty hosts', async () => {
    const [few, many] = [await hosts(20), await hosts(21)];
    expect(await few.search('kite')).to.include({ grouped: false, total: 60 });
    expect(await few.search('kite', { group: true })).to.include({ grouped: true, total: 20 });
    const { grouped, total, results } = await many.search('kite', { size: 100 });
    expect([grouped, total, new Set(results.map(({ host }) => host)).size]).to.deep.equal([true, 21, 21]);
    expect(results[0].moreFromHost).to.equal(2);
    expect(await many.search('kite site:h3.test')).to.include({ grouped: false, total: 3 });
    expect(await many.search('kite', { group: false })).to.include({ total: 63 });
  });

  it('are counted by host and language', async () => {
    const { facets } = await (await hosts(2)).search('kite', { facets: true });
    expect(facets).to.deep.equal({
      hosts: [
        { value: 'h0.test', count: 3 },
        { value: 'h1.test', count: 3 },
      ],
      languages: [
        { value: 'en', count: 4 },
        { value: 'de', count: 2 },
      ],
    });
  });

  it('page with no repeats or gaps, through ties, folds and pins, up to the thousandth', async () => {
    const entries = Array.from({ length: 1200 }, (_, n) =>
      page(`p${n}`, `<title>t${n < 100 ? n >> 1 : n}</title>kite ${n >> 1}`),
    );
    const { search, ranked } = await searchable(entries, { pins: { kite: [urlOf('p900'), urlOf('p901')] } });
    const inPagesOf = async (size, count) => {
      const names = [];
      for (let number = 1; number <= count; number++)
        names.push(...(await ranked('kite', { size, page: number, snippets: false })));
      return names;
    };
    const all = await inPagesOf(100, 10);
    expect(new Set(all).size).to.equal(1000);
    expect(await inPagesOf(37, 28)).to.deep.equal(all);
    expect(await inPagesOf(1, 5)).to.deep.equal(all.slice(0, 5));
    expect(await search('kite', { size: 100, page: 10 })).to.include({ hasMore: false, totalExact: false });
  });
});

describe('pins and synonyms', () => {
  it('leave a pinned query its boilerplate, spelling and partial matches', async () => {
    const pins = Object.fromEntries(
      ['imprint', 'pricng', 'pricing zzzz', 'plans'].map((query) => [query, [urlOf('pin')]]),
    );
    const pages = { pin: 'Plans', p1: '<p>Plant pricing<footer>imprint</footer>' };
    const { ranked } = await searchable(pages, { pins });
    for (const query of ['imprint', 'pricng', 'pricing zzzz'])
      expect(await ranked(query), query).to.deep.equal(['pin', 'p1']);
    expect(await ranked('plans')).to.deep.equal(['pin']);
  });

  it('find synonyms for an inflected word, and inside OR', async () => {
    const { found } = await searchable({ p1: 'laptop', p2: 'tablet' }, { synonyms: [['notebook', 'laptop']] });
    expect(await found('notebooks')).to.deep.equal(['p1']);
    expect(await found('notebook OR tablet')).to.deep.equal(['p1', 'p2']);
  });
});

describe("an owner's settings", () => {
  const pages = {
    short: 'Run k8s',
    full: 'Run Kubernetes',
    sso: 'Use single sign-on',
    apart: 'A single sign is on',
    price: 'Plans',
  };

  it('make synonyms find each other, the typed word first', async () => {
    const { ranked, found, search } = await searchable(pages, {
      synonyms: [
        ['K8s', 'kubernetes'],
        ['sso', 'single sign on'],
      ],
    });
    expect(await ranked('kubernetes')).to.deep.equal(['full', 'short']);
    expect(await ranked('run k8s')).to.deep.equal(['short', 'full']);
    expect(await found('use SSO')).to.deep.equal(['sso']);
    expect(await found('"kubernetes"')).to.deep.equal(['full']);
    expect(markedWords((await search('k8s')).results[1])).to.deep.equal(['Kubernetes']);
  });

  it('pin indexed pages first, once, and within the filters', async () => {
    const { search, ranked } = await searchable(pages, {
      pins: { Run: [urlOf('price#top'), urlOf('absent'), urlOf('full')] },
    });
    const { results, total } = await search(' run! ');
    expect(results.map(({ url, pinned }) => [nameOf(url), pinned])).to.deep.equal([
      ['price', true],
      ['full', true],
      ['short', false],
    ]);
    expect(total).to.equal(3);
    expect(await ranked('run site:s.test/short')).to.deep.equal(['short']);
    expect(await ranked('run k8s')).to.deep.equal(['short']);
  });
});

describe('looking up a page', () => {
  it('follows other spellings and aliases', async () => {
    const entries = [
      page('a?x=1&y=2', '<title>A</title>', { noarchive: true }),
      aliasEntry(urlOf('old'), urlOf('a?x=1&y=2')),
    ];
    const { service } = await searchable(entries);
    expect(await service.page(urlOf('a?y=2&x=1#top'))).to.include({ title: 'A', sequence: 1, noarchive: true });
    expect(await service.page(urlOf('old'))).to.include({ title: 'A' });
    expect(await service.page(urlOf('b'))).to.equal(undefined);
    expect(await service.page('no URL')).to.equal(undefined);
  });
});

describe('a slip that has the stem of another word', () => {
  it('gets a suggestion, while a mere other form does not', async () => {
    const { search } = await searchable({
      p1: '<p>we concur',
      p2: '<p>runs concurrently',
      p3: '<p>concurrently traveled',
    });
    expect(await search('concurently')).to.include({ total: 1, suggestion: 'concurrently' });
    expect(await search('traveler')).to.include({ total: 1, suggestion: undefined });
  });
});

describe('private pages', () => {
  let index;
  before(async () => {
    const secret = page('http://inner.test/plan', `<html lang=de>kite takeover <a href="${urlOf('open')}">merger</a>`, {
      private: true,
    });
    index = await searchable([secret, page('open', '<html lang=en>kite')], {
      pins: { kite: ['http://inner.test/plan'] },
    });
  });

  it('hide where their addresses lead', async () => {
    const alias = 'http://inner.test/old';
    const { service } = await searchable([
      page('open', 'kite'),
      page('http://inner.test/plan', 'plan', { private: true }),
      aliasEntry(alias, urlOf('open')),
    ]);
    expect(await service.page(alias)).to.equal(undefined);
    expect((await service.page(alias, true)).url).to.equal(urlOf('open'));
  });

  it('leave no trace by default', async () => {
    const { search, service } = index;
    const { total, facets } = await search('kite', { facets: true });
    expect([total, facets.hosts.length, facets.languages.length]).to.deep.equal([1, 1, 1]);
    for (const query of ['takeover', 'takeovr', '"takeovr"', 'take*', 'merger', 'site:inner.test']) {
      expect(await search(query), query).to.include({ total: 0, correction: undefined, suggestion: undefined });
    }
    expect(await service.complete({ query: 'take' })).to.deep.equal([]);
    expect(await service.page('http://inner.test/plan')).to.equal(undefined);
    expect(await service.state()).to.include({ pages: 1, hosts: 1 });
  });

  it('show to those who may see them', async () => {
    expect(await index.search('takeovr', { seesPrivate: true })).to.include({ total: 1, correction: 'takeover' });
    expect(await index.service.complete({ query: 'take', seesPrivate: true })).to.deep.equal(['takeover']);
    expect(await index.service.page('http://inner.test/plan', true)).to.include({ private: true });
  });
});
