import { expect } from 'chai';
import { deletionEntry } from '../support/pageLog.js';
import { page, searchable, urlOf } from '../support/searching.js';

const PROSE = 'This sentence is long enough to pass for the prose of an article about something or other. ';

describe('boilerplate', () => {
  it('is guessed from markup, and matches only when nothing else does', async () => {
    const { found, search } = await searchable({
      p1: `<header>masthead otter</header><nav>sitenav</nav><article><header><h1>Juniper</h1></header><p>${PROSE}</article>
        <div class="cookieBanner">otter biscuits</div><footer>otter imprint</footer>`,
      p2: '<p>An otter',
    });
    expect(await found('otter')).to.deep.equal(['p2']);
    expect(await found('otter imprint')).to.deep.equal(['p1']);
    expect(await found('"otter biscuits"')).to.deep.equal(['p1']);
    expect(await found('sitenav')).to.deep.equal([]);
    expect((await search('juniper')).results[0].snippet).to.equal(PROSE.trim());
    expect((await search('imprint')).results[0].snippet).to.include('otter imprint');
  });

  it('is not guessed for a block that holds most of the prose, nor for a section named after its subject', async () => {
    const { found } = await searchable({
      p1: `<p>Top<div class="has-sidebar"><p>otter ${PROSE.repeat(9)}</div>`,
      p2: `<p>${PROSE}<section id="cookies"><p>otter</section><div class="sect1" id="comments"><p>stoat</div>`,
      p3: 'otter stoat',
    });
    expect(await found('otter')).to.deep.equal(['p1', 'p2', 'p3']);
    expect(await found('stoat')).to.deep.equal(['p2', 'p3']);
  });

  const plain = (name, text) =>
    page(name, `<title>${name}</title><div>Home Shop Otter club</div><div>${text}</div><div>All rights reserved</div>`);

  it('is learned from the lines that a site repeats, and forgotten when it stops', async () => {
    const { index, found, search } = await searchable([plain('p1', 'About the otter'), plain('p2', 'Voles')]);
    expect(await found('otter')).to.deep.equal(['p1', 'p2']);

    const report = await index([plain('p3', 'Stoats'), page('http://other.test/', '<div>Home Shop Otter club</div>')]);
    expect(report.indexed).to.equal(4);
    expect(await found('otter')).to.deep.equal(['http://other.test/', 'p1']);
    expect((await search('voles')).results[0].snippet).to.equal('Voles');
    expect(await found('rights reserved')).to.deep.equal(['p1', 'p2', 'p3']);

    expect((await index([plain('p4', 'Mink')])).indexed).to.equal(1);
    await index(['p3', 'p4'].map((name) => deletionEntry(urlOf(name))));
    expect(await found('otter')).to.deep.equal(['http://other.test/', 'p1', 'p2']);
  });

  const site = (count, bodyOf) =>
    Array.from({ length: count }, (_, n) => page(`p${n}`, `<title>Dish ${n}</title>${bodyOf(n)}`));

  for (const count of [5, 20]) {
    it(`is not what ${count} pages repeat amid their own text`, async () => {
      const sharing = count * 0.6;
      const recipe = (n) => `<p>Shop<h1>Recipe ${n}</h1><li>${n < sharing ? 'Peanuts' : 'Rice'}<p>Stir ${n} times`;
      const { found } = await searchable([...site(count, recipe), page('http://other.test/', 'Peanuts shop')]);
      expect(await found('peanuts')).to.have.length(sharing + 1);
      expect(await found('recipe -peanuts')).to.have.length(count - sharing);
      expect(await found('shop')).to.deep.equal(['http://other.test/']);
    });
  }

  it('is not most of the text of a few pages', async () => {
    const { found } = await searchable([...site(3, () => `<p>${PROSE}`), page('http://other.test/', 'prose')]);
    expect(await found('prose')).to.have.length(4);
  });

  it('is learned behind a line that differs from page to page', async () => {
    const body = (n) => `<p>Day ${n}<p>Home<p>Shop<p>Club<h1>Dish ${n}</h1><p>Stir ${n} times`;
    const { found } = await searchable([...site(4, body), page('http://other.test/', 'shop')]);
    expect(await found('shop')).to.deep.equal(['http://other.test/']);
  });

  it('is not learned from private pages for public ones', async () => {
    const secret = (n) => page(`s${n}`, `<title>s${n}</title><div>Home Shop Otter club</div>${n}`, { private: true });
    const { found } = await searchable([plain('p1', 'Voles'), ...[1, 2, 3, 4].map(secret), page('p2', 'otter')]);
    expect(await found('otter')).to.deep.equal(['p1', 'p2']);
  });

  it("follows the owner's selectors, and a change of them builds the index anew", async () => {
    const { index, found } = await searchable({
      p1: `<div id=side>otter aside</div><main><div class="a ad">advert</div><p>text <span data-x="no thanks">aside2</span></main>
        <nav><ul class=terms><li>stoat</ul><p>sitenav</nav><footer><div><p class=ad>deep</div></footer>`,
      p2: 'otter stoat',
    });
    expect(await found('stoat')).to.deep.equal(['p2']);
    const selectors = { keep: ['main, nav .terms'], drop: ['MAIN > .ad, footer > .ad', '[data-x^=no]'] };
    expect(await index([], selectors)).to.include({ rebuilt: true, pages: 2 });
    const expected = {
      stoat: ['p1', 'p2'],
      otter: ['p2'],
      aside: ['p1'],
      deep: ['p1'],
      advert: [],
      aside2: [],
      sitenav: [],
    };
    for (const [query, names] of Object.entries(expected))
      expect(await found(`"${query}"`), query).to.deep.equal(names);
    expect(await index([], selectors)).to.include({ rebuilt: false, indexed: 0 });
  });
});
