import { randomUUID } from 'node:crypto';
import { text } from 'node:stream/consumers';
import { redirect, serveSite } from './sites.js';

export const PASSWORD = 'pässword & <more> 42';

const FORM = (token, action) => `<!doctype html><title>Sign in</title>
<form action="/search"><input name="q"></form>
<form method="post" action="/register"><input name="user"><input name="mail"><input type="password" name="word"></form>
<form method="post" action="${action}"><input type="hidden" name="csrf" value="${token}">
<input name="user"><input type="password" name="word"><input type="checkbox" name="stay"><button name="go" value="1">Go</button></form>`;

/**
 * A site whose `pages` are behind a sign-in form at /enter. A session opens `lasts` pages. `denial` is what a stranger gets.
 * The site counts `posts`, and lists the paths that a session has `opened`.
 */
export async function serveFormSite(
  pages,
  { lasts = Infinity, denial = redirect('/enter'), action = '/session' } = {},
) {
  const [tokens, sessions] = [new Map(), new Map()];
  const idOf = (request) => /sid=([\w-]+)/.exec(request.headers.cookie ?? '')?.[1];
  const setCookie = (id) => ({ 'set-cookie': `sid=${id}; Path=/; HttpOnly` });
  const site = await serveSite({
    '/enter': () => {
      const [id, token] = [randomUUID(), randomUUID()];
      tokens.set(id, token);
      return { headers: setCookie(id), body: FORM(token, action) };
    },
    '/session': async (request) => {
      const sent = Object.fromEntries(new URLSearchParams(await text(request)));
      site.posts.push(sent);
      const token = tokens.get(idOf(request));
      if (!token || sent.csrf !== token || sent.word !== PASSWORD) return FORM(token, action);
      const id = randomUUID();
      sessions.set(id, lasts);
      return redirect('/welcome', 303, setCookie(id));
    },
    '/welcome': '<p>Welcome',
    '*': (request) => {
      const id = idOf(request);
      // As many do, it gives a stranger a new cookie.
      if (!(sessions.get(id) > 0)) return { ...denial, headers: { ...denial.headers, ...setCookie(randomUUID()) } };
      sessions.set(id, sessions.get(id) - 1);
      site.opened.push(request.url);
      const page = pages[request.url] ?? { status: 404 };
      return typeof page === 'function' ? page(request, id) : page;
    },
  });
  const settings = (fields = {}, others = {}) => ({
    sites: {
      [site.origin]: {
        ...others,
        login: { form: { url: '/enter', fields: { user: 'ada', word: PASSWORD, ...fields } } },
      },
    },
  });
  return Object.assign(site, { posts: [], opened: [], settings });
}
