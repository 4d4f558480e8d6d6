import { expect } from 'chai';
import { dowserJson } from '../support/cli.js';
import { ExtendedDowser } from '../support/extendedDowser.js';
import { temporaryFolder } from '../support/folders.js';
import { serveSite } from '../support/sites.js';
import { stage } from '../support/stage.js';

const article = (title, head) => `<title>${title}</title>${head}<p>${title} at the harbour`;
const author = (name) => `<meta name=author content="${name}">`;

describe('Dowser with one more file and one more entry in a list', function () {
  this.timeout(120_000);
  let site, dowser, run;

  beforeEach(async () => {
    site = await serveSite({
      '/': '<title>Port</title><a href=/tides></a><a href=/buoys></a><a href=/fees></a><a href=/boats.tsv></a>',
      '/tides': article('Tides', `${author('Ada')}<meta name=keywords content="ebb, flood">`),
      '/buoys': article('Buoys', author('Ada') + author('Grace')),
      '/fees': article('Fees', ''),
      '/boats.tsv': () => ({
        headers: { 'content-type': 'text/tab-separated-values' },
        body: `Boat\tBerth\tLog\r\nCurlew\tharbour\t${site.url('/curlew')}\r\n`,
      }),
      '/curlew': '<title>Voyages</title><p>Out to the skerries',
    });
    dowser = new ExtendedDowser();
    const options = { program: dowser.program, cwd: temporaryFolder(), env: stage.searchPlace().cluster?.env };
    run = (...args) => dowserJson(args, options);
  });

  const crawl = () => run('crawl', site.url(), '--delay', 0, '--threads', 1, '--types', 'text');
  const found = async (query) => (await run('search', query)).results.map(({ url }) => new URL(url).pathname).sort();

  it('filters by a new keyword field and searches a new text field, with no new crawl', async () => {
    await crawl();
    await run('index');
    dowser.add('authorField', 'common/schema/pageSchema.js');
    dowser.add('topicsField', 'common/schema/pageSchema.js');
    expect(await run('index')).to.include({ indexed: 4 });
    const queries = ['harbour author:ada', 'harbour author:Grace', 'harbour -author:ada', 'ebb', '"tides at the"'];
    expect(await Promise.all(queries.map(found))).to.eql([
      ['/buoys', '/tides'],
      ['/buoys'],
      ['/fees'],
      ['/tides'],
      ['/tides'],
    ]);
  });

  it('stores and indexes a new media type, follows its links, and extracts it again for a new version', async () => {
    dowser.add('tsvExtractor', 'common/extract/extractors.js');
    expect(await crawl()).to.include({ pages: 6 });
    dowser.edit('common/extract/tsvExtractor.js', 'version: 1', 'version: 2');
    dowser.edit('common/extract/tsvExtractor.js', 'title: ', "title: 'Register ' + ");
    await run('index');
    const queries = ['berth', 'intitle:register', 'skerries', 'harbour filetype:tsv'];
    expect(await Promise.all(queries.map(found))).to.eql([['/boats.tsv'], ['/boats.tsv'], ['/curlew'], ['/boats.tsv']]);
  });
});
