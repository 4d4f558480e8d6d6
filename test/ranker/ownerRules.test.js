import { expect } from 'chai';
import { SearchService } from '#dist/ranker/index.js';
import { searchable, nameOf } from '../support/searching.js';

describe("the owner's rules", () => {
  const archive = Array.from({ length: 60 }, (_, at) => [
    `old/a${at}`,
    `<title>Otter ${at}</title><p>Otter number n${at}.</p>`,
  ]);
  const manual = (seconds) => `<title>Setup</title><p>The timeout is ${seconds} seconds by default.</p>`;
  let source;
  before(async () => {
    ({ source } = await searchable({
      ...Object.fromEntries(archive),
      'guide?x=1': '<title>Rivers</title><p>An otter lives here, beside voles and herons.</p>',
      'caf%C3%A9': '<title>Ponds</title><p>An otter may pass by, but seldom stays for long, as ponds are small.</p>',
      '1.0/setup': manual(10),
      '2.0/setup': manual(20),
    }));
  });
  // Each has other rules for the same index.
  const search = (rules, query, options) =>
    new SearchService(source, { rules, siteNames: { 's.test': 'Handbook' } }).search({ query, ...options });
  const ranked = async (...parameters) => (await search(...parameters)).results.map(({ url }) => nameOf(url));

  it('lift a page from any depth and bury any number, with no new index', async () => {
    expect((await ranked([{ match: '/café$', boost: 20 }], 'otter'))[0]).to.equal('caf%C3%A9');
    const rules = [
      { match: '/old/', boost: 0.01 },
      { match: 's.test/old/a7$', boost: 2 },
    ];
    const { results, total } = await search(rules, 'otter', { size: 3, explain: true });
    expect([total, ...results.map(({ url }) => nameOf(url))]).to.eql([62, 'old/a7', 'guide?x=1', 'caf%C3%A9']);
    expect(results[0].explanation.signals.find(({ name }) => name === "owner's boost").score).to.be.above(0);
  });

  it('choose among the versions of a page, unless the query names one', async () => {
    const rules = [{ match: '/1.0/', boost: 2 }];
    expect((await search(rules, 'timeout')).results.map(({ url, folded }) => [nameOf(url), folded])).to.eql([
      ['1.0/setup', 1],
    ]);
    expect(await ranked(rules, 'timeout 2.0')).to.eql(['2.0/setup']);
  });

  it('label results, and filter and count by label', async () => {
    const rules = [
      { match: '/old/', labels: ['Archive'] },
      { match: '?x=', labels: ['Guide', 'Archive'] },
    ];
    const { facets } = await search(rules, 'otter', { facets: true });
    expect(facets.labels).to.eql([
      { value: 'Archive', count: 61 },
      { value: 'Guide', count: 1 },
    ]);
    expect(facets.hosts).to.eql([{ value: 's.test', count: 62, name: 'Handbook' }]);
    expect(await ranked(rules, 'otter -label:archive')).to.eql(['caf%C3%A9']);
    const { results } = await search(rules, 'otter', { label: 'guide' });
    expect(results.map(({ labels, siteName }) => [labels, siteName])).to.eql([[['Guide', 'Archive'], 'Handbook']]);
  });
});

describe("the owner's selectors", () => {
  it('take fields from elements and meta tags, to filter and count by', async () => {
    const fields = {
      team: { selector: 'meta[name="team"]' },
      tag: { selector: '.tags a' },
      sku: { selector: '[data-sku]', attribute: 'data-sku' },
    };
    const { search, found } = await searchable(
      {
        a: '<meta name="team" content="Sales"><p>Otter</p><p class="tags"><a>R &amp; <b>D</b></a> <a>x=y</a></p>',
        b: '<meta name="team" content="Support"><p data-sku="7">Otter</p><p class="tags"><a>x=y</a></p>',
        c: '<p>Otter</p>',
      },
      { keep: [], drop: [], fields, fieldNames: Object.keys(fields) },
    );
    expect(await found('otter team:sales team:support tag:"r & d"')).to.eql(['a']);
    expect(await found('otter -team:Sales')).to.eql(['b', 'c']);
    expect(await found('otter', { fields: { team: 'sales', tag: 'x=y' } })).to.eql(['a']);
    expect((await search('otter', { fields: { sku: '7' } })).results[0].fieldValues).to.eql({
      team: ['Support'],
      tag: ['x=y'],
      sku: ['7'],
    });
    expect((await search('otter', { facets: true })).facets.fields.tag).to.eql([
      { value: 'x=y', count: 2 },
      { value: 'R & D', count: 1 },
    ]);
  });

  it('keep and drop text for one site alone', async () => {
    const html = '<p class="ad">Heron</p><p class="note">Vole</p><p>Otter</p>';
    const selectors = { keep: [], drop: ['.ad'], byHost: { 't.test': { drop: ['.note'] } } };
    const { found } = await searchable({ a: html, 'http://t.test/a': html }, selectors);
    expect([await found('heron'), await found('vole')]).to.eql([[], ['a']]);
  });
});
