import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import axe from 'axe-core';
import { expect } from 'chai';
import { chromium } from 'playwright-core';
import { closeApps } from '../interface/serving.js';

const NAMES = ['chromium', 'chromium-browser', 'google-chrome', 'chrome.exe'];
const QUIET = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];
const LOOPBACK_ONLY = '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1';

let browser;

function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!found) throw new Error('Chromium is not on PATH. Install it, or give its path in the variable CHROMIUM.');
  return found;
}

export const mochaHooks = {
  async beforeAll() {
    browser = await chromium.launch({ executablePath: findChromium(), args: [...QUIET, LOOPBACK_ONLY] });
  },
  async afterEach() {
    await Promise.all(browser.contexts().map((context) => context.close()));
    await closeApps();
  },
  afterAll: () => browser?.close(),
};

/** A tab that keeps the origins it asked in `origins`, and its errors and dialogs in `troubles`. */
export async function openTab(url, options = {}) {
  const tab = await (await browser.newContext(options)).newPage();
  Object.assign(tab, { origins: new Set(), troubles: [] });
  tab.on('request', (request) => tab.origins.add(new URL(request.url()).origin));
  tab.on('pageerror', (error) => tab.troubles.push(error.message));
  tab.on('console', (message) => message.type() === 'error' && tab.troubles.push(message.text()));
  tab.on('dialog', (dialog) => tab.troubles.push(dialog.message()) && dialog.dismiss());
  await tab.goto(url);
  return tab;
}

export async function expectAccessible(tab) {
  await tab.evaluate(axe.source);
  const { violations } = await tab.evaluate('axe.run({ preload: false })');
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 150)}`));
  expect(found, `${tab.url()}\n${found.join('\n')}`).to.eql([]);
}

export const focusedText = (tab) =>
  tab.evaluate(() => document.activeElement.value ?? document.activeElement.innerText);

export const overflows = (tab) => tab.evaluate(() => document.documentElement.scrollWidth > innerWidth);
