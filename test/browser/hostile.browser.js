import { expect } from 'chai';
import { hostileMarkup } from '../interface/hostile.js';
import { serveApp, TOKEN } from '../interface/serving.js';
import { page } from '../support/searching.js';
import { serveSite } from '../support/sites.js';
import { openTab, overflows } from './browser.js';

const MARKUP = `"'><img src=x onerror=alert(1)><script>alert(2)</script>`;
const ESCAPED = MARKUP.replaceAll('<', '&lt;').replaceAll('"', '&quot;');

// With the content security policy off, so that these test the escaping and sanitising by themselves.
describe('hostile pages', () => {
  it('stay text in titles, URLs, headings and snippets, and do not widen the page', async () => {
    const { href: url } = new URL(`http://s.test/${MARKUP}/%E2%80%AEgnp.exe/${'w'.repeat(900)}?${MARKUP}`);
    const html = `<html lang="${ESCAPED}"><title>${ESCAPED} ${'W'.repeat(150)}</title>${'<p>Dull words.'.repeat(60)}
      <h2 id="${ESCAPED}">${ESCAPED} part</h2><p>lantern ${ESCAPED} ${'x'.repeat(500)}`;
    const app = await serveApp([page(url, html)]);
    const tab = await openTab(`${app.url}/searchPage.html?q=lantern&token=${TOKEN}`, {
      bypassCSP: true,
      viewport: { width: 360, height: 700 },
    });
    for (const part of ['.result h2', '.section', '.snippet']) expect(await tab.innerText(part)).to.include(MARKUP);
    expect(await tab.getAttribute('.result h2 a', 'href')).to.equal(url);
    expect(await tab.innerText('.address')).to.include('%E2%80%AEgnp.exe');
    const asked = new URLSearchParams({ url, q: 'lantern' });
    for (const path of ['searchPage.html', 'status.html', 'cached.html']) {
      expect((await tab.goto(`${app.url}/${path}?${asked}`)).status()).to.equal(200);
      expect(await tab.locator('[onerror], body script').count(), path).to.equal(0);
      expect(await overflows(tab), path).to.equal(false);
    }
    expect(tab.troubles).to.eql([]);
  });

  for (const bypassCSP of [true, false]) {
    it(`run and load nothing as a cached copy, ${bypassCSP ? 'even without' : 'in'} the sandbox`, async () => {
      const remote = await serveSite({});
      const app = await serveApp([page('trap', hostileMarkup(remote.origin))]);
      const tab = await openTab(`${app.url}/searchPage.html?q=lantern`, { bypassCSP });
      await tab.getByRole('link', { name: 'Cached' }).click();
      await tab.locator('#match').click();
      await tab.getByText('Run').click();
      await tab.waitForLoadState('networkidle');
      expect(await tab.evaluate(() => window.origin)).to.equal(bypassCSP ? app.url : 'null');
      expect(await tab.evaluate(() => getComputedStyle(document.querySelector('header')).position)).to.equal('sticky');
      expect([remote.requests, [...tab.origins], tab.troubles]).to.eql([[], [app.url], []]);
    });
  }
});
