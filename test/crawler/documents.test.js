import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { expect } from 'chai';
import { Exporter, importWarc, parseRemoval, removePages } from '#dist/crawler/index.js';
import { awaitedGroup } from '#dist/crawler/pipeline/parse/wantedTypes.js';
import { describeSkipped } from '#dist/scripts/cli/crawlText.js';
import { crawlOf, inlineParsers, readCrawlSettings, TestCrawl } from '../support/crawling.js';
import { column, docx, lockedPdf, paragraph, pdf, scannedPdf } from '../support/documents.js';
import { temporaryFolder } from '../support/folders.js';
import { searchable } from '../support/searching.js';
import { page, serveSite } from '../support/sites.js';

const INLINE = { parsers: inlineParsers };
const BYTES = 'application/octet-stream';
const ALL = { types: 'all' };

const file = (type, body, headers) => ({ headers: { 'content-type': type, ...headers }, body });
const typesOf = (crawl) => Object.fromEntries(crawl.pages().map(({ url, type }) => [url.split('/').at(-1), type]));
const recordsOf = (crawl) => [...crawl.place.records()].filter(({ kind }) => kind === 'page');

/** A home page that links to each file. */
const siteWith = (files, others) => serveSite({ '/': page('Home', ...Object.keys(files)), ...files, ...others });

const office = () =>
  siteWith(
    {
      '/fees.pdf': file('application/pdf', pdf([[{ text: 'Fees', x: 72, y: 700, size: 10, link: '/pay' }]])),
      '/get?id=1': file(BYTES, docx(paragraph('Leave')), {
        'content-disposition': 'attachment; filename="Leave.docx"',
      }),
      '/get?id=2': file(BYTES, pdf(['Tides'])),
      '/plan.md': file('text/plain', '# Plan'),
      '/notes.txt': file('text/plain', 'Notes'),
      '/key.pem': file(BYTES, 'not a document'),
      '/disk.iso': file(BYTES, 'x'),
    },
    { '/pay': page('Pay') },
  );

async function importInto(crawl, bytes, flags) {
  const path = join(temporaryFolder(), 'pages.warc');
  writeFileSync(path, bytes);
  crawl.summary = await crawl.place.change((backend) => importWarc(backend, [path], readCrawlSettings(flags)));
  return crawl;
}

describe('crawling documents', () => {
  it('passes them over by default and says so, then fetches only those of each type that is turned on', async () => {
    const site = await office();
    const crawl = await crawlOf(site.url(), {}, INLINE);
    expect(crawl.paths()).to.eql(['/']);
    expect(describeSkipped(crawl.summary.skipped).at(-1)).to.match(
      /1 PDF file, 1 office file, 2 text files.*--types all/,
    );
    expect((await crawl.why(site.url('/fees.pdf'))).text).to.include('--types pdf');

    site.forget();
    await crawl.run([], { types: ' PDF ' }, INLINE);
    expect(site.paths()).to.have.members(['/fees.pdf', '/get?id=2', '/key.pem', '/pay']);
    await crawl.run([], { types: 'pdf, office,text' }, INLINE);
    const types = {
      '': 'html',
      pay: 'html',
      'fees.pdf': 'pdf',
      'get?id=1': 'docx',
      'get?id=2': 'pdf',
      'plan.md': 'markdown',
      'notes.txt': 'text',
    };
    expect(typesOf(crawl)).to.eql(types);
    expect(crawl.pages().find(({ type }) => type === 'docx').title).to.equal('Leave.docx');
    site.forget();
    expect((await crawl.run([], {}, INLINE)).summary.pages).to.equal(7);
    expect(site.paths()).to.eql([]);
  });

  it('knows what version 0.1 passed over, and refuses a type that it does not know', () => {
    const groupOf = (url, detail) => awaitedGroup({ url: `http://s.test/${url}`, status: 'not-html', detail });
    expect(groupOf('a', 'it is application/pdf')).to.equal('pdf');
    expect(groupOf('a.docx', `it is ${BYTES}`)).to.equal('office');
    expect(groupOf('a', 'it is image/png')).to.equal(undefined);
    expect(() => readCrawlSettings({ types: 'pfd' })).to.throw(/--types.*pdf, office/);
  });

  it('keeps them through a refresh, updates them, and drops those of a type that is turned off', async () => {
    const site = await office();
    const crawl = await crawlOf(site.url(), ALL, INLINE);
    site.routes['/get?id=2'] = file(BYTES, pdf(['Tides of the new year']));
    site.routes['/fees.pdf'] = file('application/pdf', '%PDF-1.4 half uploaded');
    await crawl.refresh({}, INLINE);
    expect(crawl.texts()).to.include({
      '/fees.pdf': 'Fees',
      '/get?id=2': 'Tides of the new year',
      '/notes.txt': 'Notes',
    });

    site.routes['/get?id=2'] = file(BYTES, lockedPdf());
    await crawl.refresh({ types: 'pdf,text', confirmRemovals: true }, INLINE);
    expect(crawl.paths()).to.have.members(['/', '/pay', '/fees.pdf', '/plan.md', '/notes.txt']);
    expect((await crawl.why(site.url('/get?id=1'))).text).to.include('--types');
    expect((await crawl.run([], ALL, INLINE)).paths()).to.include('/get?id=1');
  });

  it('loses only the file that it cannot read, and names the cause', async () => {
    const large = pdf(['Large'], { info: { Keywords: 'x'.repeat(3000) } });
    const site = await siteWith({
      '/locked': file('application/pdf', lockedPdf()),
      '/scan': file('application/pdf', scannedPdf()),
      '/torn.docx': file(BYTES, 'PK\x03\x04'),
      '/huge': file('application/pdf', Buffer.concat([large, large])),
      '/large': file('application/pdf', large),
    });
    const crawl = await crawlOf(site.url(), { ...ALL, maxPageSize: 0.001, maxDocumentSize: 0.005 }, INLINE);
    expect(crawl.paths()).to.eql(['/', '/large']);
    const causes = {
      '/locked': 'encrypted',
      '/scan': 'a scan',
      '/torn.docx': 'damaged',
      '/huge': '--max-document-size',
    };
    for (const [path, cause] of Object.entries(causes))
      expect((await crawl.why(site.url(path))).text).to.include(cause);
  });

  it('reads a folder, stores copies under other names once, and removes one', async () => {
    const folder = temporaryFolder();
    const files = {
      'a.pdf': pdf(['Tides']),
      'Copy of a.PDF': pdf(['Tides']),
      'b.md': 'Plan',
      '~$c.docx': 'lock',
      'robots.txt': '',
    };
    for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
    const crawl = await crawlOf(folder, { ...ALL, baseUrl: 'https://share.test/' }, INLINE);
    expect(crawl.summary.skipped.map(({ status }) => status)).to.eql(['duplicate']);
    writeFileSync(join(folder, 'b.md'), 'A new plan');
    await crawl.refresh({}, INLINE);
    expect(Object.values(crawl.texts())).to.have.members(['Tides', 'A new plan']);
    await crawl.place.change((backend) =>
      removePages(backend, { removals: [parseRemoval('https://share.test/b.md', false)], undo: false }),
    );
    expect(Object.values(typesOf(crawl))).to.eql(['pdf']);
  });

  it('keeps the bytes of a private file whole, and only the text of one that shows the login', async () => {
    const whole = pdf(['Salaries']);
    const site = await siteWith({
      '/whole': file(BYTES, whole),
      '/echo': file(BYTES, pdf(['Printed for key-4711-abc today'])),
    });
    const sites = { [site.host]: { login: { headers: { 'x-key': 'key-4711-abc' } } } };
    const crawl = await crawlOf(site.url(), { ...ALL, sites }, INLINE);
    expect(crawl.pages().map((each) => each.private)).to.eql([true, true, true]);
    const raw = (path) => Buffer.from(recordsOf(crawl).find(({ key }) => key.endsWith(path)).raw);
    expect(raw('/whole')).to.eql(whole);
    expect([raw('/echo').toString(), crawl.texts()['/echo']]).to.eql(Array(2).fill('Printed for *** today'));
  });

  it("imports its own export whole, and another program's archive by --types", async () => {
    const crawl = await crawlOf((await office()).url(), ALL, INLINE);
    const warc = await buffer(new Exporter(crawl.backend.pages).warc(false));
    const described = (each) => each.pages().map(({ url, type, title, html }) => ({ url, type, title, html }));
    const copy = await importInto(new TestCrawl(), warc);
    expect(described(copy)).to.eql(described(crawl));
    expect((await copy.backend.readStatus()).plan.types).to.eql(['html', 'pdf', 'office', 'text']);
    const foreign = Buffer.from(warc.toString('latin1').replace(/^Dowser-Type:/gim, 'Others-Type:'), 'latin1');
    const part = await importInto(new TestCrawl(), foreign, { types: 'pdf' });
    expect(part.summary.pages).to.equal(4);
    expect(part.skipped('not-html').passedOver).to.eql({ office: 1, text: 2 });
  });

  it('opens a PDF at the page that matches, and ranks a short page on the subject above a long manual', async () => {
    const pages = Array.from({ length: 1000 }, (_, at) =>
      column([
        `Part p${at} of the engine is checked.`,
        at % 25 === 0 ? 'See to the bilge pump as well.' : 'Oil the shaft.',
      ]),
    );
    pages[499] = column(['The spare gasket lies in the']);
    pages[500] = column(['forward locker.']);
    const others = Object.fromEntries(['Sails', 'Ropes', 'Flags'].map((name) => [`/${name}`, page(name)]));
    const site = await siteWith({
      '/manual.pdf': file('application/pdf', pdf(pages)),
      '/pump': '<title>Water in the boat</title><p>Start the bilge pump. If the bilge pump is silent, check its fuse.',
      ...others,
    });
    const crawl = await crawlOf(site.url(), ALL, INLINE);
    const entries = recordsOf(crawl).map(({ kind, key, header, parsed, raw }) => ({ kind, key, header, parsed, raw }));
    const { search } = await searchable(entries);
    expect((await search('bilge pump')).results.map(({ type }) => type)).to.eql(['html', 'pdf']);
    const pageFor = async (query) => (await search(query)).results[0].section.url.split('/').at(-1);
    expect(await Promise.all(['p776 filetype:pdf', '"lies in the forward locker"', 'locker'].map(pageFor))).to.eql(
      [777, 500, 501].map((number) => `manual.pdf#page=${number}`),
    );
    for (const query of ['bilge', 'bilge pump'])
      expect(
        (await search(query)).results.map(({ type }) => type),
        query,
      ).to.eql(['html', 'pdf']);
  });
});
