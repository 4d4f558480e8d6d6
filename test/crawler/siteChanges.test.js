import { expect } from 'chai';
import fc from 'fast-check';
import { DataFolder, MemoryFileSystem } from '#dist/common/index.js';
import {
  FOOTER,
  LAYOUTS,
  LOGIN_DEMANDS,
  maintenancePage,
  serveCompanySite,
  wordOf,
  wordsIn,
  wordsOn,
} from '../support/companySite.js';
import { inlineParsers, TestCrawl } from '../support/crawling.js';
import { page, redirect, serveSite } from '../support/sites.js';
import { stage } from '../support/stage.js';

const quick = { parsers: inlineParsers };
const crawled = (site, flags) =>
  new TestCrawl(new DataFolder('data', new MemoryFileSystem())).run(site.url(), flags, quick);

describe('crawling: a site that changes', () => {
  const outages = {
    'with an id and the usual footer': () => maintenancePage(),
    'that names the page': ({ url }, site) => {
      const word = site.pages[url]?.word ?? 'homeword';
      return LAYOUTS[0](
        word,
        `<p>Start › ${word}<h1>${word}</h1><p>We cannot show ${url} just now. Reference ${wordOf(Math.floor(Math.random() * 1e9))}`,
      );
    },
    'that is the bare template': () => LAYOUTS[0]('', ''),
  };
  for (const [name, outage] of Object.entries(outages)) {
    it(`holds back an error page ${name}`, async () => {
      const site = await serveCompanySite(12);
      const crawl = await crawled(site);
      site.routes = { '*': (request) => outage(request, site) };
      expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.eql(wordsOn(site));
      expect(crawl.summary.heldBack).to.eql([{ host: site.host, pages: 13, of: 13, reason: 'one-answer' }]);
    });
  }

  it('holds back an error page on a site whose pages differ only in a number', async () => {
    const paths = Array.from({ length: 12 }, (_, at) => `/${at}`);
    const site = await serveSite({
      '/': page('home', ...paths),
      '*': ({ url }) => page(`Page ${url.slice(1)}`) + FOOTER,
    });
    const crawl = await crawled(site);
    const before = crawl.texts();
    site.routes = { '*': () => `<p>Back in 5 minutes. Request ${Math.random().toString(36).slice(2)}${FOOTER}` };
    expect((await crawl.refresh({}, quick)).texts()).to.eql(before);
  });

  it('takes a redesign with new titles and a hidden sign-in form, also where a page is rewritten with it', async () => {
    const site = await serveCompanySite(12);
    const crawl = await crawled(site);
    site.layout = LAYOUTS[1];
    for (const at of [1, 2, 3]) site.pages[`/p/${at}`].word = wordOf(100 + at);
    expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.eql(wordsOn(site));
    expect(crawl.summary.heldBack).to.eql([]);
    for (const { title } of crawl.pages()) expect(title).to.include('renewed');
  });

  for (const extra of ['', ', now at a better address']) {
    it(`follows pages that move without a redirect${extra && ', and change a little'}`, async () => {
      const site = await serveCompanySite(30);
      const crawl = await crawled(site);
      const moved = Object.entries(site.pages).map(([path, { word }]) => [
        path.replace('/p/', '/articles/'),
        { word, extra },
      ]);
      site.pages = Object.fromEntries(moved);
      expect(wordsIn(await crawl.refresh({}, quick), 'visitor')).to.eql(wordsOn(site));
      expect(crawl.summary.heldBack).to.eql([]);
    });
  }

  it('still holds back when the pages that came are not those that went', async () => {
    const site = await serveCompanySite(30);
    const crawl = await crawled(site);
    site.pages = Object.fromEntries(
      Object.keys(site.pages).map((_, at) => [`/articles/${at}`, { word: wordOf(500 + at) }]),
    );
    await crawl.refresh({}, quick);
    expect(crawl.summary.heldBack).to.eql([{ host: site.host, pages: 30, of: 61, reason: 'large-share' }]);
  });

  it('lets a page go that now redirects to a file, or to a page that is not found', async () => {
    const site = await serveCompanySite(6);
    const crawl = await crawled(site);
    Object.assign(site.routes, {
      '/p/0': redirect('/a.pdf', 301),
      '/p/1': redirect('/a.pdf', 302),
      '/p/2': redirect('/missing', 302),
      '/a.pdf': { headers: { 'content-type': 'application/pdf' }, body: '%PDF-1.4' },
    });
    for (let round = 0; round < 2; round++) {
      expect(wordsIn(await crawl.refresh({}, quick), 'reader')).to.have.keys('/p/3', '/p/4', '/p/5');
      expect(crawl.summary.heldBack).to.eql([]);
    }
  });

  it('takes a detour outside its scope for a cookie, and stores nothing from there', async () => {
    const guarded =
      (body) =>
      ({ url, headers }) =>
        headers.cookie ? body : redirect(`/consent?to=${url}`);
    const site = await serveSite({
      '/docs/': page('docs', 'a', 'out', 'private'),
      '/docs/a': guarded(page('a')),
      '/consent?to=/docs/a': redirect('/docs/a', 302, { 'set-cookie': 'seen=1' }),
      '/docs/out': redirect('/shop'),
      '/docs/private': redirect('/excluded'),
      '*': page('outside', '/more'),
    });
    const crawl = await new TestCrawl().run(site.url('/docs/'), { scope: 'path', exclude: '/excluded' }, quick);
    expect(crawl.paths()).to.eql(['/docs/', '/docs/a']);
    expect(site.paths()).to.not.include('/excluded').and.not.include('/more');
  });

  it('agrees with a model of the rules through any history of a site', async function () {
    this.timeout(170_000);
    const PAGES = 6;
    const number = fc.nat(PAGES - 1);
    const event = fc.oneof(
      fc.record({ edit: number }),
      fc.record({ move: number }),
      fc.record({ close: number, login: fc.constantFrom(...Object.keys(LOGIN_DEMANDS)) }),
      fc.record({ open: number }),
      fc.constant({ redesign: true }),
    );
    const round = fc.record({
      events: fc.array(event, { maxLength: 4 }),
      hasLogin: fc.boolean(),
      outage: fc.constantFrom(undefined, undefined, undefined, 'maintenance', 'fault', 'block'),
      perHost: fc.constantFrom(1, 4),
    });
    const site = await serveCompanySite(0);
    const answer = site.routes['*'];
    await fc.assert(
      fc.asyncProperty(fc.array(round, { minLength: 2, maxLength: 5 }), async (rounds) => {
        let made = 0;
        const pages = Array.from({ length: PAGES }, () => ({ path: `/p/${made}`, word: wordOf(made++) }));
        const publish = () => (site.pages = Object.fromEntries(pages.map((each) => [each.path, each])));
        Object.assign(site, { layout: LAYOUTS[0], routes: { '*': answer } });
        publish();
        const crawl = await crawled(site);
        const model = new Map(pages.map(({ path, word }) => [path, { word, isPublic: true }]));

        for (const { events, hasLogin, outage, perHost } of rounds) {
          for (const { edit, move, close, login, open, redesign } of events) {
            if (edit !== undefined) pages[edit].word = wordOf(made++);
            if (move !== undefined) pages[move].path = `/moved/${made++}`;
            if (close !== undefined) pages[close].login = login;
            if (open !== undefined) pages[open].login = undefined;
            if (redesign) site.layout = LAYOUTS.find((layout) => layout !== site.layout);
          }
          publish();
          site.routes = {
            maintenance: { '*': () => maintenancePage(site.layout) },
            fault: { '*': { status: 501 } },
            block: { '*': { status: 403 }, '/robots.txt': { status: 403 } },
          }[outage] ?? { '*': answer };
          await crawl.refresh({ perHost, ...(hasLogin && site.login) }, quick);

          if (!outage) {
            for (const path of model.keys()) if (!site.pages[path]) model.delete(path);
            for (const { path, word, login } of pages) {
              if (hasLogin || !login) model.set(path, { word, isPublic: !hasLogin });
              else if (model.has(path)) model.get(path).isPublic = false;
            }
          }
          const expected = (who) =>
            Object.fromEntries(
              [...model].flatMap(([path, { word, isPublic }]) => (isPublic || who === 'reader' ? [[path, word]] : [])),
            );
          // A URL that never had a page cannot be compared with anything, so its notice may be stored.
          const found = (who) =>
            Object.fromEntries(Object.entries(wordsIn(crawl, who)).filter(([, word]) => word !== 'no word'));
          expect(found('visitor')).to.eql(expected('visitor'));
          expect(found('reader')).to.eql(expected('reader'));
        }
      }),
      { seed: 11, numRuns: Number(process.env.PROPERTY_RUNS ?? (stage.isCluster ? 4 : 25)) },
    );
  });
});
