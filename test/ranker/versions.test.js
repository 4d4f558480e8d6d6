import { expect } from 'chai';
import { renderingOf, versionOf, withoutLanguage } from '#dist/common/index.js';
import { nameOf, page, searchable, urlOf } from '../support/searching.js';

const PROSE =
  'The service reads its settings from a file in the working folder, and every setting may be overridden by a ' +
  'variable of the same name. Restart it after each change, and look at the log to see which values were taken.';
const html = (title, body, head = '', lang = 'en') =>
  `<html lang="${lang}"><title>${title}</title>${head}<h1>${title}</h1><p>${body}</p>`;
const config = (seconds, more = '') =>
  html('Configuration', `${PROSE} The default timeout is ${seconds} seconds. ${more}`);
const errors = html('Errors', 'E1002 means that the queue is full. Wait, and send the message again.');
const sum = ({ words, proximity, wholeName, pageRank, signals = [] }) =>
  [...words, ...signals].reduce((total, { score }) => total + score, proximity + wholeName + pageRank.score);

describe('the structure of addresses', () => {
  it('orders versions from the current to previews, by their numbers', () => {
    const names = ['stable', 'latest', 'v10', '3.x', '3.10', '3.9', '1.0', '4.0-rc1', 'dev'];
    const ranks = names.map((name) => versionOf(urlOf(`docs/${name}/a`)).rank);
    expect(ranks).to.eql([...new Set(ranks)].sort((a, b) => a - b));
    expect(versionOf(urlOf('tool-2.1/a?b=c')).plainUrl).to.equal(urlOf('tool/a?b=c'));
    expect(versionOf(urlOf('a?version=2.1&b=c')).plainUrl).to.equal(urlOf('a?b=c'));
  });

  it('takes no year, id or chapter for a version', () => {
    for (const name of ['2024/05/a', 'item/17/a', 'chapter/1.2/a', 'section-1.2/a', 'a/1.0'])
      expect(versionOf(urlOf(name)), name).to.equal(undefined);
  });

  it('finds the page behind a rendering or a translation', () => {
    expect(renderingOf(urlOf('w?id=a&rev=17'))).to.eql({ originalUrl: urlOf('w?id=a'), isSure: true });
    expect(renderingOf(urlOf('print/a'))).to.eql({ originalUrl: urlOf('a'), isSure: false });
    expect(renderingOf(urlOf('w?action=products'))).to.equal(undefined);
    for (const name of ['de/a.html', 'de-DE/a.html', 'a.de.html', 'a.html?lang=de', 'http://de.s.test/a.html'])
      expect(withoutLanguage(urlOf(name), 'de'), name).to.equal(urlOf('a.html'));
    expect(withoutLanguage(urlOf('it/a.html'), 'en')).to.equal(undefined);
  });
});

describe('the versions of a manual', () => {
  const pages = {
    '1.0/config': config(10, 'The timeout is a default timeout. Use the flag turbo.'),
    '2.0/config': html('Configuration', 'All is new here, even the default timeout.'),
    '3.0/config': config(120, 'It has grown since 1.0.'),
    'latest/config': config(120, 'It has grown since 1.0.'),
    'dev/config': config(240),
    ...Object.fromEntries(['1.0', '2.0', '3.0', 'latest', 'dev'].map((name) => [`${name}/errors`, errors])),
    '1.0/legacy': html('Legacy', 'Zebras need a proxy.'),
    'latest/modern': html('Modern', 'Zebras need a proxy, or a tunnel.'),
    '3.0/modern': html('Modern', 'Zebras need a proxy, or a tunnel.'),
    'posts/release-1.0/': html('Release 1.0', 'The release is out, with many fixes.'),
    'posts/release-2.0/': html('Release 2.0', 'The release is out, with few changes.'),
  };
  let index;
  before(async () => (index = await searchable(pages)));

  it('shows the current one, with links to the others and a score that adds up', async () => {
    const { results, total } = await index.search('default timeout', { explain: true });
    const [{ url, folded, version, score, explanation }] = results;
    expect([total, nameOf(url), folded, version.name, version.isCurrent]).to.eql([
      1,
      'latest/config',
      4,
      'latest',
      true,
    ]);
    expect(version.others.map((other) => [nameOf(other.url), other.isCurrent])).to.eql([
      ['3.0/config', true],
      ['2.0/config', false],
      ['1.0/config', false],
      ['dev/config', false],
    ]);
    expect(sum(explanation)).to.be.closeTo(score, 0.01);
  });

  it('shows a version that the query or site: names', async () => {
    for (const named of ['1.0', 'v1.0', 'version 1', 'site:s.test/1.0'])
      expect(await index.ranked(`default timeout ${named}`), named).to.eql(['1.0/config']);
    expect(await index.ranked('E1002', { site: 's.test/2.0' })).to.eql(['2.0/errors']);
    expect(await index.ranked('E1002 dev version')).to.eql(['dev/errors']);
  });

  it('shows an old one if only that matches, and says so, but lowers it', async () => {
    const [{ url, version }] = (await index.search('turbo')).results;
    expect([nameOf(url), version.isCurrent, version.others[0].name]).to.eql(['1.0/config', false, 'latest']);
    expect(await index.ranked('zebras')).to.eql(['latest/modern', '1.0/legacy']);
  });

  it('opens a result, or all of them', async () => {
    const all = await index.search('default timeout', { fold: false, facets: true });
    expect([all.total, all.facets.hosts[0].count, all.results[0].folded]).to.eql([5, 5, 0]);
    expect(await index.found('zebras', { copiesOf: urlOf('latest/modern') })).to.eql(['3.0/modern', 'latest/modern']);
    expect(await index.found('zebras', { copiesOf: urlOf('1.0/legacy') })).to.eql(['1.0/legacy']);
  });

  it('takes posts about releases for no versions', async () => {
    expect((await index.search('release')).results.map(({ version }) => version)).to.eql([undefined, undefined]);
  });

  it('prefers the page without a number, and lets no private version outdate a public one', async () => {
    const { ranked, search } = await searchable([
      page('docs/config', config(120)),
      page('docs/1.0/config', config(10, 'Default timeout.')),
      page('docs/next/config', config(240, 'Default timeout.')),
      page('api/v1/errors', errors),
      page('api/v2/errors', errors),
      page('api/v3/errors', errors, { private: true }),
    ]);
    expect(await ranked('default timeout')).to.eql(['docs/config']);
    const [{ version }] = (await search('E1002')).results;
    expect(version).to.eql({
      name: '2',
      isCurrent: true,
      others: [{ name: '1', url: urlOf('api/v1/errors'), isCurrent: false }],
    });
  });
});

describe('the copies of a page', () => {
  const canonical = (name) => `<link rel="canonical" href="${urlOf(name)}">`;
  const languages = `<link rel=alternate hreflang=en href="/about"><link rel=alternate hreflang=de href="/ueber">`;
  const offsite = (year) =>
    html('Company offsite', PROSE, `<meta property="article:published_time" content="${year}-05-02"><!--${year}-->`);
  let index;
  before(async () => {
    index = await searchable({
      'wiki/Tunnel_setup': html('Tunnel setup', `Install the tunnel. ${PROSE}`),
      'wiki/Tunnel': html(
        'Tunnel setup',
        `Tunnel, tunnel. Install the tunnel. ${PROSE}`,
        canonical('wiki/Tunnel_setup'),
      ),
      'w?title=Tunnel_setup&oldid=3': html('Tunnel setup', 'A tunnel was a tunnel with a telephone.'),
      'wiki/Tunnel_setup?printable=yes': html('Print: tunnel setup', 'Install the tunnel.'),
      'raw/wiki/Tunnel_setup': html('Tunnel', `Install the tunnel. ${PROSE}`),
      'wiki/Paid_leave': html('Paid leave', `Book each holiday early. ${PROSE}`),
      'wiki/Holiday': html('Paid leave', `From Holiday. Book each holiday early. ${PROSE}`),
      'recipes/': html('Recipes', 'Yoghurt goes with everything that we cook.'),
      'recipes/plain/': html('Plain', 'Strain the yoghurt overnight.', canonical('recipes/')),
      'en/proxy': html('Proxy', 'Set mod_proxy up for the whole of your site, and then restart the server.'),
      'de/proxy': html('Proxy', 'Richten Sie mod_proxy ein. Der Server ist mit dem Modul schneller.', '', 'de'),
      'fr/proxy': html('Proxy', 'Activez mod_proxy.', '', 'fr'),
      about: html('About', 'Dowsing rods since the dawn of time.', languages),
      ueber: html('Über', 'Dowsing.', languages, 'de'),
      'it/contact': html('Helpdesk', 'Phone us about laptops.'),
      'hr/contact': html('People', 'Phone us about leave.'),
      ...Object.fromEntries([1995, 1996, 1997, 1998, 1999, 2000].map((year, at) => [`p?n=${at}`, offsite(year)])),
    });
  });

  it('shows the real page, and not a redirect, an old revision or a rendering', async () => {
    const { results } = await index.search('tunnel');
    expect(results.map(({ url, folded }) => [nameOf(url), folded])).to.eql([['wiki/Tunnel_setup', 4]]);
    expect(await index.ranked('holiday')).to.eql(['wiki/Paid_leave']);
    expect(await index.ranked('telephone')).to.eql(['w?title=Tunnel_setup&oldid=3']);
  });

  it('keeps pages apart whose addresses or canonical links only seem to tie them', async () => {
    expect(await index.found('yoghurt')).to.eql(['recipes/', 'recipes/plain/']);
    expect(await index.found('phone')).to.eql(['hr/contact', 'it/contact']);
  });

  it('shows the translation in the language of the query', async () => {
    expect(await index.ranked('mod_proxy')).to.eql(['en/proxy']);
    expect(await index.ranked('mod_proxy Modul')).to.eql(['de/proxy']);
    expect(await index.ranked('wie ist der Server mit mod_proxy zu starten')).to.include('de/proxy');
    expect(await index.ranked('mod_proxy lang:fr')).to.eql(['fr/proxy']);
    expect(await index.ranked('dowsing')).to.eql(['about']);
  });

  it('takes six yearly posts with one title for six pages, the newest first', async () => {
    expect(await index.ranked('company offsite')).to.eql([5, 4, 3, 2, 1, 0].map((at) => `p?n=${at}`));
  });
});
