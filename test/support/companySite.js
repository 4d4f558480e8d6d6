import { randomBytes, randomUUID } from 'node:crypto';
import { crc32 } from 'node:zlib';
import { serveSite } from './sites.js';

/** In no element that says what it is, and longer than any page's own text. */
export const FOOTER = Array.from(
  { length: 20 },
  (_, at) =>
    `<p>Office ${at} of the company is open on working days, and answers letters, calls and visitors in the order of their coming.`,
).join('');
export const SIGN_IN_FORM =
  '<form><label>Name <input name=user></label><input type=password><button>Go</button></form>';

/** Letters alone, since numbers are what an error page varies. */
export const wordOf = (number) => `w${[...String(number)].map((digit) => 'bcdfghjklm'[digit]).join('a')}ox`;

export const LAYOUTS = [
  (title, body) => `<title>${title}</title><div><a href="/">Start</a></div>${body}<div>${FOOTER}</div>`,
  (title, body) =>
    `<title>Acme: ${title}, renewed</title><div style="display: none"><b>Sign in</b>${SIGN_IN_FORM}</div>` +
    `<p>Welcome to our new look<main>${body}</main><p>Made with care. <a href="/">Home</a>`,
];

export const maintenancePage = (layout = LAYOUTS[0]) =>
  layout(
    'Back soon',
    `<h1>We are down for maintenance</h1><p>Request id: ${randomUUID()}<p>${new Date().toISOString()} ${randomBytes(6).toString('hex')}`,
  );

/** The ways in which a site asks for a login. Each gives the answer for a path. */
export const LOGIN_DEMANDS = {
  401: () => ({ status: 401, headers: { 'www-authenticate': 'Basic' } }),
  403: () => ({ status: 403 }),
  'a form in its place': (_, layout) => layout('Members', `<p>Who are you?${SIGN_IN_FORM}`),
  'a notice in its place': () => `<title>Members</title><p>Please sign in to read this.${FOOTER}`,
  'a redirect to a form': (path) => ({ status: 302, headers: { location: `/account?next=${path}` } }),
  'a redirect to an identity provider': () => ({
    status: 302,
    headers: { location: 'http://id.test/oauth2/authorize' },
  }),
  'a meta refresh': () => '<meta http-equiv=refresh content="0;url=http://id.test/login?to=x">',
};

/**
 * A site whose `pages` map a path to { word, login }. `login` names one of LOGIN_DEMANDS, and the cookie `sid=good` gets
 * past it. The home page links to all. Pages have ETags. With `outage`, that answers for every URL.
 */
export async function serveCompanySite(count) {
  const answer = ({ url, headers }) => {
    const { pages, layout, outage } = site;
    if (outage) return outage();
    if (url.startsWith('/account')) return layout('Your account', SIGN_IN_FORM);
    const links = Object.keys(pages).map((path) => `<a href="${path}"></a>`);
    const found = url === '/' ? { word: 'homeword' } : pages[url];
    if (!found) return { status: 404 };
    if (found.login && !site.accepts(headers.cookie)) return LOGIN_DEMANDS[found.login](url, layout);
    const { word, extra = '' } = found;
    const body = layout(
      word,
      `<h1>${word}</h1><p>All about ${word}s and ${word}ing${extra}</p>${url === '/' ? links.join('') : ''}`,
    );
    const etag = `"${crc32(body)}"`;
    return headers['if-none-match'] === etag ? { status: 304 } : { headers: { etag }, body };
  };
  const site = await serveSite({ '*': answer });
  site.layout = LAYOUTS[0];
  site.accepts = (cookie) => cookie === 'sid=good';
  site.pages = Object.fromEntries(Array.from({ length: count }, (_, at) => [`/p/${at}`, { word: wordOf(at) }]));
  site.login = { sites: { [site.host]: { login: { cookies: { sid: 'good' } } } } };
  return site;
}

/** The word of each stored page, by path: for a token holder, or for a visitor. */
export function wordsIn(crawl, who) {
  const seen = crawl.pages().filter((page) => who === 'reader' || !page.private);
  const words = seen.map(({ url, text }) => [
    new URL(url).pathname,
    /All about (\w+)s and/.exec(text)?.[1] ?? 'no word',
  ]);
  return Object.fromEntries(words.filter(([path]) => path !== '/'));
}

export const wordsOn = ({ pages }) => Object.fromEntries(Object.entries(pages).map(([path, { word }]) => [path, word]));
