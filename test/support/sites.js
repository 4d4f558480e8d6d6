import { once } from 'node:events';
import { createServer } from 'node:http';
import { createServer as createSecureServer } from 'node:https';

const open = new Set();

/** A small page with a title, one paragraph and some links. */
export function page(text, ...links) {
  return `<!doctype html><title>${text}</title><p>${text}</p>${links.map((href) => `<a href="${href}"></a>`).join('')}`;
}

export const redirect = (location, status = 302, headers = {}) => ({ status, headers: { location, ...headers } });

/**
 * Serves `routes` on loopback until `closeSites`. They map a path with its query, or `*`, to HTML, to
 * { status, headers, body }, or to a function of request and response that gives one of those or answers by itself.
 */
export async function serveSite(routes, { tls, port = 0 } = {}) {
  const site = { routes, requests: [], inFlight: 0, mostInFlight: 0 };
  const handle = async (request, response) => {
    site.requests.push({ path: request.url, headers: request.headers, at: performance.now() });
    site.mostInFlight = Math.max(site.mostInFlight, ++site.inFlight);
    response.on('close', () => site.inFlight--);
    const isCrawlerFile = request.url === '/robots.txt' || request.url === '/sitemap.xml';
    const route = site.routes[request.url] ?? (isCrawlerFile ? undefined : site.routes['*']) ?? { status: 404 };
    const answer = typeof route === 'function' ? await route(request, response) : route;
    if (answer === undefined) return;
    const { status = 200, headers = {}, body = '' } = typeof answer === 'string' ? { body: answer } : answer;
    const all = { 'content-type': 'text/html; charset=utf-8', 'content-length': Buffer.byteLength(body), ...headers };
    response.writeHead(status, Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null))).end(body);
  };
  const server = tls ? createSecureServer(tls, handle) : createServer(handle);
  await once(server.listen(port, '127.0.0.1'), 'listening');
  site.server = server;
  site.port = server.address().port;
  site.host = `127.0.0.1:${site.port}`;
  site.origin = `${tls ? 'https' : 'http'}://${site.host}`;
  site.url = (path = '/') => site.origin + path;
  /** The paths asked for, without robots.txt and the usual sitemap. */
  site.paths = () =>
    site.requests.map(({ path }) => path).filter((path) => !/^\/(?:robots\.txt|sitemap\.xml)$/.test(path));
  site.forget = () => site.requests.splice(0);
  site.close = () => {
    open.delete(site);
    server.closeAllConnections();
    return new Promise((resolve) => server.close(resolve));
  };
  open.add(site);
  return site;
}

export const closeSites = () => Promise.all([...open].map((site) => site.close()));

/** The least time between the arrival of two requests. */
export function shortestGap(requests) {
  return Math.min(...requests.slice(1).map(({ at }, index) => at - requests[index].at));
}
