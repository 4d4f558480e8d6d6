import type { Locator, Page } from 'playwright-core';
import { hostOf } from '../../../common/index.js';
import type { Browser } from '../browser/Browser.js';
import { answerOf, type BrowserAnswer, type BrowserRequest, type Gateway } from '../browser/Gateway.js';
import type { Tab } from '../browser/Tab.js';
import type { Downloader } from '../Downloader.js';
import type { FetchError } from '../FetchError.js';
import { foreignForm, mayReceiveLogin, missingFields, refused, type SignInTask, startingPoints } from './SignIn.js';

const MAX_RESOURCE_BYTES = 50 << 20;
const TYPED =
  'input:visible:not([type=submit], [type=button], [type=image], [type=reset]), select:visible, textarea:visible';
const PASSWORD = 'input[type=password]:visible';

/** Signs in as a user would, where the form needs scripts. The site's pages are then rendered with what it left in the browser. */
export class BrowserSignIn implements Gateway {
  private leak?: FetchError;

  constructor(
    private readonly task: SignInTask,
    private readonly browser: Browser,
    private readonly downloader: Downloader,
    private readonly mayBePrivate: (host: string) => boolean,
  ) {}

  run(): Promise<void> {
    const { origin, cookies } = this.task;
    return this.browser.beginSession(origin, this, async (tab) => {
      await this.fillForms(tab).catch((error: Error) => Promise.reject(this.leak ?? error));
      const all = await tab.page.context().cookies();
      const own = all.filter(({ domain }) => `.${new URL(origin).hostname}`.endsWith(domain.replace(/^\.?/, '.')));
      const known = new Set(cookies.cookiesFor(`${origin}/`).map(({ key }) => key));
      const setByScripts = own.filter(({ name, httpOnly }) => !httpOnly && !known.has(name));
      cookies.keep(
        `${origin}/`,
        setByScripts.map(({ name, value, path }) => `${name}=${value}; Path=${path}`),
      );
    });
  }

  async request(
    { url, method, body, headers, isNavigation, onSent }: BrowserRequest,
    signal: AbortSignal,
  ): Promise<BrowserAnswer | undefined> {
    const { task } = this;
    const isTrusted = mayReceiveLogin(task, url);
    const holdsPassword = task.passwords.some((secret) =>
      [secret, encodeURIComponent(secret), new URLSearchParams({ _: secret }).toString().slice(2)].some((spelling) =>
        url.includes(spelling),
      ),
    );
    // Once a field is filled in, any request could carry it away.
    if (!isTrusted && (method !== 'GET' || holdsPassword || (task.wasSubmitted && !isNavigation))) {
      if (task.wasSubmitted && (method !== 'GET' || holdsPassword)) this.leak = foreignForm(url);
      return undefined;
    }
    const { cookie, ...plain } = headers;
    const response = await this.downloader.download({
      url,
      method,
      body,
      signal,
      onSent,
      headers: isTrusted && cookie ? { ...plain, cookie } : plain,
      gateHost: hostOf(url),
      mayBePrivate: isTrusted || this.mayBePrivate(hostOf(url)),
      identity: isTrusted ? task.cookies : task.foreignCookies,
      bodyLimit: () => MAX_RESOURCE_BYTES,
    });
    return answerOf(response, MAX_RESOURCE_BYTES);
  }

  private async fillForms(tab: Tab): Promise<void> {
    const { task } = this;
    const { page } = tab;
    let unsent = Object.keys(task.form.fields);
    const showsFields = async (): Promise<boolean> => (await shownAmong(page, unsent)).length > 0;
    for (const url of startingPoints(task)) {
      await tab.open(url);
      await tab.settle(showsFields);
      if (mayReceiveLogin(task, page.url()) && (await showsFields())) break;
    }
    while (unsent.length > 0) {
      if (!mayReceiveLogin(task, page.url())) throw foreignForm(page.url());
      const shown = await shownAmong(page, unsent);
      const left = unsent.filter((name) => !shown.includes(name));
      if (shown.length === 0 || (left.length > 0 && (await page.locator(PASSWORD).count()) > 0))
        throw missingFields(page.url(), left, await fieldNames(page));
      await this.submit(page, shown);
      unsent = left;
      const isGone = async (): Promise<boolean> => (await shownAmong(page, shown)).length < shown.length;
      await tab.settle(left.length > 0 ? showsFields : isGone);
      if (left.length === 0 && !(await isGone())) throw refused('it showed the form again');
      if (this.leak && page.url().startsWith('chrome-error:')) throw this.leak;
    }
  }

  private async submit(page: Page, names: string[]): Promise<void> {
    const { task } = this;
    let last = fieldOf(page, names[0]);
    task.wasSubmitted = true;
    for (const name of names) {
      const [field, value] = [fieldOf(page, name), task.form.fields[name]];
      const type = await field.evaluate((element: HTMLInputElement) => element.type);
      if (type === 'password') task.passwords.push(value);
      if (type === 'checkbox' || type === 'radio')
        await field.setChecked(!/^(?:|0|false|off)$/.test(value), { force: true });
      else if (type.startsWith('select')) await field.selectOption(value);
      else await (last = field).fill(value);
    }
    // Outside a form, the Enter key may do nothing. The first button after the last field is the one to press.
    const button = last.locator(
      'xpath=self::*[not(ancestor::form)]/following::*[self::button or @type="submit" or @role="button"]',
    );
    const labelled = button.filter({ hasText: /log ?[io]n|sign ?[io]n|continue|next|submit/i });
    const pressed = (await labelled.count()) > 0 ? labelled : button;
    await ((await pressed.count()) > 0
      ? pressed.first().dispatchEvent('click')
      : last.press('Enter', { noWaitAfter: true }));
  }
}

/** Fields that scripts read often have an id and no name. */
function fieldOf(page: Page, name: string): Locator {
  const quoted = JSON.stringify(name);
  return page
    .locator(TYPED)
    .and(page.locator(`[name=${quoted}], [id=${quoted}]`))
    .first();
}

async function shownAmong(page: Page, names: string[]): Promise<string[]> {
  const counts = await Promise.all(names.map((name) => fieldOf(page, name).count()));
  return names.filter((_, index) => counts[index] > 0);
}

const fieldNames = (page: Page): Promise<string[]> =>
  page
    .locator(TYPED)
    .evaluateAll((fields: HTMLInputElement[]) => fields.map(({ name, id }) => name || id).filter(Boolean));
