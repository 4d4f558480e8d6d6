import { once } from 'node:events';
import { request } from 'node:http';
import { createServer } from 'node:https';
import { serveApp } from '../interface/serving.js';
import { privateAuthority } from '../support/certificates.js';

let authority;

async function servePlainly(entries, options, more) {
  const app = await serveApp(entries, options, more);
  return Object.assign(app, { root: app.url });
}

/** As an owner would run it: a proxy ends TLS, and answers 502 while the server is down. */
async function serveBehindProxy(entries, options, more) {
  const proxy = createServer((await (authority ??= privateAuthority())).tls);
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const root = `https://127.0.0.1:${proxy.address().port}/find`;
  const app = await serveApp(entries, { ...options, publicUrl: root }, more);
  proxy.unref().on('request', (asked, answer) => {
    if (!asked.url.startsWith('/find/')) return answer.writeHead(404).end();
    const passed = request(app.url + asked.url, { method: asked.method, headers: asked.headers, agent: false });
    passed.on('response', (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers)));
    asked.pipe(passed).on('error', () => answer.writeHead(502).end());
  });
  return Object.assign(app, { root });
}

/** Each takes what `serveApp` does, and adds the `root` at which visitors reach the app. */
export const DEPLOYMENTS = { 'on its own port': servePlainly, 'behind TLS, under a path prefix': serveBehindProxy };
