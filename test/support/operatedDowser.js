import { writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { join } from 'node:path';
import { privateAuthority } from './certificates.js';
import { eventually, startDowser } from './cli.js';
import { temporaryFolder } from './folders.js';
import { page, serveSite } from './sites.js';

export const TOKEN = 'operator-token-0123456789';

/** The real command, with a settings file. With `behindTls`, its `root` is on a proxy, under a path prefix. */
export async function operatedDowser(args, { settings = '{}', env, behindTls, cwd = temporaryFolder() } = {}) {
  const settingsFile = join(cwd, 'dowser.json');
  writeFileSync(settingsFile, settings);
  const pass = (asked, answer) => {
    const { url, method, headers } = asked;
    const passed = request(origin + url, { method, headers }, (got) =>
      got.pipe(answer.writeHead(got.statusCode, got.headers)),
    );
    asked.pipe(passed.on('error', () => answer.destroy()));
  };
  const proxy = behindTls && (await serveSite({ '*': pass }, await privateAuthority()));
  const flags = ['--port', 0, '--threads', 1, '--token', TOKEN, ...(proxy ? ['--public-url', proxy.url('/find')] : [])];
  const command = startDowser([...args, ...flags], { cwd, env });
  const [, origin] = await eventually(
    () => /(?:Search: |listening at )(http:\/\/[\d.:]+)/.exec(command.stderr),
    60_000,
  );
  const api = async (path, body) => {
    const headers = { authorization: `Bearer ${TOKEN}`, 'content-type': 'application/json' };
    const response = await fetch(`${origin}/api/${path}`, {
      headers,
      ...(body && { method: 'POST', body: JSON.stringify(body) }),
    });
    return { code: response.status, ...(await response.json()) };
  };
  const found = async (query) =>
    (await api(`search?q=${query}&count=false&correct=false`)).results?.map(({ url }) => url) ?? [];
  const until = (check) =>
    eventually(check, 60_000).catch((error) =>
      Promise.reject(new Error(`${error.message}\n${command.stderr.slice(-1500)}`)),
    );
  return {
    command,
    cwd,
    settingsFile,
    root: proxy ? proxy.url('/find') : origin,
    api,
    found,
    until,
    finds: (query, count = 1) => until(async () => (await found(query)).length === count),
    stop: () => (command.kill('SIGTERM'), command.finished),
  };
}

const BIRDS = 'auk bittern crane dunlin egret finch grebe heron ibis jay kite lark'.split(' ');

/** A home page, a page for each of twelve birds, and two links that are broken. */
export function serveAviary() {
  const routes = Object.fromEntries(BIRDS.map((bird) => [`/${bird}`, page(`${bird} is a bird`)]));
  const home = `${page('aviary', ...Object.keys(routes), '/old')}<a href="/dodo">=1+1</a>`;
  return serveSite({
    ...routes,
    '/': home,
    '/old': { status: 301, headers: { location: '/moa' } },
    '/favicon.ico': { status: 204 },
  });
}
