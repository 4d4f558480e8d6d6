import { once } from 'node:events';
import { type AddressInfo, createServer } from 'node:net';
import type { Browser } from 'playwright-core';
import { DowserError, errorMessage, loadLate } from '../../../common/index.js';

const FLAGS = [
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--blink-settings=imagesEnabled=false',
  '--js-flags=--max-old-space-size=1024',
  '--disable-gpu',
];

/**
 * Starts a browser that has no network of its own. The crawler makes its requests for it, and whatever else it tries,
 * even on loopback, goes to a proxy that hangs up. It is tied to this process by a pipe, and ends when that closes.
 */
export async function launch(executablePath: string): Promise<Browser> {
  const { chromium } = loadLate<typeof import('playwright-core')>('playwright-core');
  const proxy = createServer((socket) => socket.on('error', () => {}).destroy()).unref();
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  try {
    const browser = await chromium.launch({
      executablePath,
      args: FLAGS,
      proxy: { server: `http://127.0.0.1:${(proxy.address() as AddressInfo).port}`, bypass: '<-loopback>' },
      // The browser does not start as root with its sandbox.
      chromiumSandbox: process.getuid?.() !== 0,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
    });
    return browser.on('disconnected', () => proxy.close());
  } catch (error) {
    proxy.close();
    const message = errorMessage(error);
    const remedy = /sandbox(?:ing)? (?:failed|helper)|no usable sandbox/i.test(message)
      ? 'Its sandbox cannot be set up: install the package for it (on Debian: chromium-sandbox), or allow user namespaces.'
      : `Check that it runs, or name another with --browser (${message.split('\n', 1)[0].slice(0, 200)}).`;
    throw new DowserError(`The browser ${executablePath} did not start. ${remedy}`, { cause: error });
  }
}
