// npm run test:semantic: runs the real commands with the real model, which it downloads into the user's cache.
import { expect } from 'chai';
import { prepareCheckout } from '../../scripts/launch/checkout.js';

await prepareCheckout();
const { dowserJson, eventually, runDowser, startDowser } = await import('../support/cli.js');
const { temporaryFolder } = await import('../support/folders.js');
const { serveSite } = await import('../support/sites.js');

const PAGES = {
  '/family': [
    'Parental time off',
    'New mothers and fathers get sixteen paid weeks at home after a birth or an adoption.',
  ],
  '/explain': ['EXPLAIN', 'Shows the execution plan of an SQL statement, so that slow scans can be found and sped up.'],
  '/canteen': ['Canteen', 'Lunch is served from noon, with one vegetarian dish each day.'],
  '/errors': ['Errors', 'E1002 says that the disk is full. E1003 says that it is missing.'],
};
const links = Object.keys(PAGES).map((path) => `<a href="${path}"></a>`);
const site = await serveSite({
  '/': `<title>Start</title><p>Welcome.${links.join('')}`,
  ...Object.fromEntries(
    Object.entries(PAGES).map(([path, [title, text]]) => [path, `<title>${title}</title><p>${text}`]),
  ),
});
const options = { cwd: temporaryFolder() };
const pathsOf = ({ results }) => results.map(({ url }) => new URL(url).pathname);
const found = async (...words) => pathsOf(await dowserJson(['search', ...words], options));

await dowserJson(['crawl', site.url()], options);
const wrong = await runDowser(['index', '--model', './no-such-folder'], options);
expect([wrong.code, await found('vegetarian')]).to.eql([1, ['/canteen']]);
expect((await dowserJson(['index', '--semantic'], options)).vectors).to.include({ pages: 5, embedded: 5 });
expect(await found('maternity leave')).to.eql(['/family']);
expect(await found('maternity leave', '--mode', 'words')).to.eql([]);
expect([await found('xqzvt blorfk'), await found('E1002')]).to.eql([[], ['/errors']]);
expect((await dowserJson(['index', '--rebuild'], options)).vectors).to.include({ embedded: 0 });

site.routes['/canteen'] = '<title>Bicycles</title><p>The cellar has racks, a pump and tools for mending a flat tyre.';
const server = startDowser(['start', '--refresh', '--port', 0], options);
const origin = await eventually(() => /http:\S+(?=\/searchPage\.html)/.exec(server.stderr)?.[0]);
const ask = async (query) => pathsOf(await (await fetch(`${origin}/api/search?q=${encodeURIComponent(query)}`)).json());
expect((await ask('make my database query faster'))[0]).to.equal('/explain');
await eventually(async () => (await ask('bike repair'))[0] === '/canteen', 60_000);
await dowserJson(['remove', site.url('/family')], options);
expect(await found('maternity leave')).to.eql([]);
server.kill('SIGTERM');
expect((await server.finished).code).to.equal(0);
expect((await runDowser(['check'], options)).code).to.equal(0);
await dowserJson(['index', '--no-semantic'], options);
expect(await found('bike repair')).to.eql([]);
await site.close();
console.log('Search by meaning finds pages that share no word with the query.');
