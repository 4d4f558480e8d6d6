import type { Locator, Page } from 'playwright-core';
import { hostOf } from '../../../common/index.js';
import type { Browser } from '../browser/Browser.js';
import { answerOf, type BrowserAnswer, type BrowserRequest, type Gateway } from '../browser/Gateway.js';
import type { Tab } from '../browser/Tab.js';
import type { Downloader } from '../Downloader.js';
import type { FetchError } from '../FetchError.js';
import {
  complains,
  foreignForm,
  mayReceiveLogin,
  missingFields,
  refused,
  type SignInTask,
  startingPoints,
} from './SignIn.js';

const MAX_RESOURCE_BYTES = 50 << 20;
const TYPED =
  'input:visible:not([type=submit], [type=button], [type=image], [type=reset]), select:visible, textarea:visible';
const PASSWORD = 'input[type=password]:visible';

/** Signs in as a user would, where the form needs scripts. The site's pages are then rendered with what it left in the browser. */
export class BrowserSignIn implements Gateway {
  private leak?: FetchError;
  /** Of the answer to the last request that carried a password. */
  private status = 0;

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
    const holdsPassword = this.holdsPassword(url);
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
    const sent = Buffer.from(body ?? []).toString();
    if (this.holdsPassword(sent)) this.status = response.status;
    return answerOf(response, MAX_RESOURCE_BYTES);
  }

  private holdsPassword(text: string): boolean {
    const spellings = (secret: string): string[] => [
      secret,
      JSON.stringify(secret).slice(1, -1),
      encodeURIComponent(secret),
      new URLSearchParams({ _: secret }).toString().slice(2),
    ];
    return this.task.passwords.flatMap(spellings).some((spelling) => text.includes(spelling));
  }

  private async judge(page: Page, isFormGone: boolean): Promise<void> {
    if (this.status >= 400) throw refused(`it answered HTTP ${this.status}`);
    if (!isFormGone) throw refused('it showed the form again');
    if (complains(page.url(), await page.evaluate(() => document.body?.innerText ?? '')))
      throw refused('it answered with an error page');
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
      const preset = await this.preset(page, unsent);
      const left = unsent.filter((name) => !shown.includes(name) && !preset.includes(name));
      if (shown.length === 0 || (left.length > 0 && (await page.locator(PASSWORD).count()) > 0))
        throw missingFields(page.url(), left, await fieldNames(page));
      await this.submit(await formWith(page, shown), shown);
      unsent = left;
      const isGone = async (): Promise<boolean> => (await shownAmong(page, shown)).length < shown.length;
      await tab.settle(left.length > 0 ? showsFields : isGone);
      if (left.length === 0) await this.judge(page, await isGone());
    }
  }

  /** Gives hidden fields and buttons the values that the user named for them. Resolves to their names. */
  private async preset(page: Page, names: string[]): Promise<string[]> {
    const found = [];
    for (const name of names) {
      const controls = page.locator(
        `:is(input[type=hidden], input[type=submit], button)[name=${JSON.stringify(name)}]`,
      );
      if ((await controls.count()) === 0) continue;
      await controls
        .first()
        .evaluate((control: HTMLInputElement, value) => (control.value = value), this.task.form.fields[name]);
      found.push(name);
    }
    return found;
  }

  private async submit(form: Locator, names: string[]): Promise<void> {
    const { task } = this;
    let last = fieldOf(form, names[0]);
    task.wasSubmitted = true;
    for (const name of names) {
      const [field, value] = [fieldOf(form, name), task.form.fields[name]];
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
function fieldOf(within: Locator, name: string): Locator {
  const quoted = JSON.stringify(name);
  return within
    .locator(TYPED)
    .and(within.locator(`[name=${quoted}], [id=${quoted}]`))
    .first();
}

/** Of the forms that have all the fields, the shortest signs in, and another registers. With none, the whole page. */
async function formWith(page: Page, names: string[]): Promise<Locator> {
  let best = { form: page.locator('body'), size: Infinity };
  for (const form of await page.locator('form').all()) {
    const counts = await Promise.all(names.map((name) => fieldOf(form, name).count()));
    const size = await form.locator('input:visible:not([type=checkbox])').count();
    if (!counts.includes(0) && size < best.size) best = { form, size };
  }
  return best.form;
}

async function shownAmong(page: Page, names: string[]): Promise<string[]> {
  const counts = await Promise.all(names.map((name) => fieldOf(page.locator('body'), name).count()));
  return names.filter((_, index) => counts[index] > 0);
}

const fieldNames = (page: Page): Promise<string[]> =>
  page
    .locator(TYPED)
    .evaluateAll((fields: HTMLInputElement[]) => fields.map(({ name, id }) => name || id).filter(Boolean));
