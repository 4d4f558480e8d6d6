import { expect } from 'chai';
import { article, READER_TOKEN, serveApp } from '../interface/serving.js';
import { page } from '../support/searching.js';
import { expectAccessible, openTab, overflows } from './browser.js';

const SECRET = page('http://intranet.example/pay', article('Salaries', 'The pay in zanzibar.'), { private: true });

describe('signing in and out in a browser', () => {
  for (const [prefix, colorScheme, width] of [
    ['', 'light', 1200],
    ['/find', 'dark', 320],
  ]) {
    it(`leaves nothing private behind the back button, under ${prefix}/`, async () => {
      const app = await serveApp([SECRET], { basePath: prefix });
      const options = { colorScheme, viewport: { width, height: 700 } };
      const tab = await openTab(`${app.url}${prefix}/searchPage.html?q=zanzibar`, options);
      await tab.getByRole('link', { name: 'Sign in' }).click();
      await tab.getByLabel('Token').fill(READER_TOKEN);
      await tab.keyboard.press('Enter');
      await tab.getByRole('link', { name: 'Salaries' }).waitFor();
      await tab.getByText('Signed in as a reader').waitFor();
      await expectAccessible(tab);
      expect(await overflows(tab)).to.equal(false);

      await tab.getByRole('link', { name: 'Cached' }).click();
      await tab.getByRole('link', { name: 'Back to the results' }).click();
      await tab.getByRole('button', { name: 'Sign out' }).click();
      await tab.getByRole('link', { name: 'Sign in' }).waitFor();
      expect(await tab.context().cookies()).to.eql([]);
      for (let step = 0; step < 3; step++) {
        await tab.goBack();
        expect(await tab.content()).not.to.include('Salaries');
      }
    });
  }
});
