import { expect } from 'chai';
import { lanternPages, serveApp, TOKEN } from '../interface/serving.js';
import { OFFICE_PAGES, OFFICE_SETTINGS } from '../interface/office.js';
import { page } from '../support/searching.js';
import { expectAccessible, openTab, overflows } from './browser.js';

const PAGES = [
  ...lanternPages(12),
  ...OFFICE_PAGES,
  page('http://ar.example/', '<html lang="ar"><title>فانوس lantern</title><p>هذا فانوس قديم من النحاس'),
  page('http://ja.example/', '<html lang="ja"><title>提灯 lantern</title><p>紙と竹で作られた提灯です。'),
  page(
    'guide',
    `<html lang="en"><title>Guide</title>${'<p>Dull words.'.repeat(60)}<h2 id="w">Wicks</h2><p>lantern lantern`,
  ),
];

const STATES = [
  'searchPage.html',
  'searchPage.html?q=lantern&explain=true',
  'searchPage.html?q=lantern&group=true',
  'searchPage.html?q=lantren&page=2&site=s.test',
  'searchPage.html?q=lantern+wicks+model',
  'searchPage.html?q="no+such+words"&lang=ja',
  'searchPage.html?q=lantern&page=0',
  'searchPage.html?q=lantern&sort=date',
  'searchPage.html?q=lantern&label=News&after=2023&type=html',
  'searchPage.html?q=lantern&copiesOf=http://docs.example/2.0/setup',
  'searchPage.html?site=s.test&lang=en',
  'about.html',
  'help.html',
  'signIn.html',
  'cached.html?url=http://s.test/guide&q=lantern',
  'status.html',
  `status.html?url=http://s.test/guide&token=${TOKEN}`,
];

/** A real index, beside a crawl's report that has something for every part of the status page. */
function withCrawlReport({ reports }) {
  const crawl = {
    running: true,
    updatedAt: 1e12,
    progress: { pages: 15, queued: 1200, hosts: 3, pagesPerSecond: 2.5 },
    statuses: { stored: 15, failed: 2, blocked: 4 },
    failures: { 'HTTP 503': 2 },
    hosts: [{ host: 's.test', pages: 13, queued: 1200, statuses: { failed: 2 } }],
    history: [0, 9, 15].map((pages, step) => ({ at: 1e12 + step * 3000, pages })),
  };
  return { reports: { status: async () => ({ ...(await reports.status()), crawl }), why: (url) => reports.why(url) } };
}

describe('axe finds no violation, and nothing overflows', () => {
  for (const [colorScheme, width] of [
    ['light', 1280],
    ['dark', 320],
  ]) {
    it(`in each state, ${colorScheme} and ${width} pixels wide`, async () => {
      const [app, empty] = [
        await serveApp(PAGES, {}, { replace: withCrawlReport, settings: OFFICE_SETTINGS }),
        await serveApp([]),
      ];
      // axe is a script, which the sandbox of a cached copy would stop.
      const tab = await openTab(empty.url, { colorScheme, viewport: { width, height: 800 }, bypassCSP: true });
      await expectAccessible(tab);
      for (const state of STATES) {
        await tab.goto(`${app.url}/${state}`);
        await expectAccessible(tab);
        expect(await overflows(tab), state).to.equal(false);
      }
      await tab.goto(`${app.url}/searchPage.html?q=lantern`);
      await tab.locator('summary', { hasText: 'All languages' }).click();
      await expectAccessible(tab);
      await tab.getByRole('combobox').fill('la');
      await tab.getByRole('option').first().waitFor();
      await tab.keyboard.press('ArrowDown');
      await expectAccessible(tab);
    });
  }

  for (const [colorScheme, accent] of [
    ['light', '#ffee00'],
    ['dark', '#000033'],
  ]) {
    it(`with the accent ${accent}, which is unreadable as it is on ${colorScheme}`, async () => {
      const app = await serveApp(PAGES, { accent });
      await expectAccessible(await openTab(`${app.url}/searchPage.html?q=lantern`, { colorScheme }));
    });
  }
});
