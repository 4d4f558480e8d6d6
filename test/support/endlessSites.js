// Generated sites of the kinds that have no end. Each is a function from a request to HTML, and repeats itself exactly.
import { hash } from 'node:crypto';
import { DataFolder, MemoryFileSystem } from '#dist/common/index.js';
import { inlineParsers, TestCrawl } from './crawling.js';
import { page, serveSite } from './sites.js';

const digest = (text) => hash('sha1', String(text), 'buffer');
const range = (count) => Array.from({ length: count }, (_, at) => at);
const link = (href, text = '') => `<a href="${href}">${text}</a> `;
const html = (title, body, head = '') =>
  `<!doctype html><html lang=en><title>${title} | Acme</title>${head}<nav>${link('/', 'Home')}</nav><h1>${title}</h1>${body}`;
const parse = ({ url }) => new URL(url, 'http://site');

export const word = (seed) =>
  [...digest(seed).subarray(0, 4)].map((byte) => 'bdfgklmnprst'[byte % 12] + 'aeiou'[byte % 5]).join('');
const VOCABULARY = range(40).map(word);
/** Made of few words, so that only their order is new. */
export const prose = (seed, words = 20) =>
  `<p>${range(words)
    .map((at) => VOCABULARY[digest(`${seed} ${at >> 4}`)[at % 16] % 40])
    .join(' ')}</p>`;

/** Gives each page of a site a new token. */
export function withTokens(site, encoding) {
  let requests = 0;
  return (request) =>
    `${site(request)}<p>This page was served for request ${digest(requests++).toString(encoding).slice(0, 16)}</p>`;
}

const FACETS = {
  color: ['red', 'green', 'blue', 'black'],
  size: ['small', 'medium', 'large'],
  brand: ['north', 'south', 'east', 'west'],
  wood: ['oak', 'pine', 'teak'],
  stock: ['yes', 'no'],
  sort: ['price', 'name', 'age'],
};

/** `style`: where the filters go, in the `query` or the `path`. The last products are only on the last page. */
export function shop(products, style) {
  const toAddress = (chosen) =>
    style === 'path' ? `/shop/${Object.values(chosen).join('/')}` : `/shop?${new URLSearchParams(chosen)}`;
  return (request) => {
    const { pathname, searchParams } = parse(request);
    const id = searchParams.get('id');
    if (id) return html(`Chair ${word(id)}`, prose(id));
    const chosen = {};
    for (const [name, values] of Object.entries(FACETS)) {
      const value = searchParams.get(name) ?? values.find((each) => pathname.split('/').includes(each));
      if (value) chosen[name] = value;
    }
    const filters = Object.entries(FACETS).flatMap(([name, values]) =>
      values.map((value) => link(toAddress({ ...chosen, [name]: value }), value)),
    );
    const named = Object.values(chosen).join(' ');
    const number = Number(searchParams.get('page') ?? 0);
    const shown = range(10).map((at) => (named ? digest(named + at)[0] % 20 : number * 10 + at));
    const next = !named && (number + 1) * 10 < products ? link(`/shop?page=${number + 1}`, 'More') : '';
    const items = shown.map((each) => link(`/product?id=${each}`, `Chair ${word(each)}`));
    return html(
      `Chairs ${named}`,
      `<p>${digest(named)[0]} results</p><p>${filters.join('')}</p><p>${items.join('')}</p>${next}`,
    );
  };
}

/** Posts that only "older" leads to, and that have few words and no title of their own. */
export function archive(posts, addressOf) {
  return ({ url }) => {
    const number = Number(/\d+/.exec(url)[0]);
    return html(
      `Post ${number}`,
      `<p>About ${word(`post ${number}`)}</p>${number < posts ? link(addressOf(number + 1), 'Older') : ''}`,
    );
  };
}

const DAY = new Intl.DateTimeFormat('en', { dateStyle: 'full' });
const MONTH = new Intl.DateTimeFormat('en', { month: 'long', year: 'numeric' });

/** Months without end, each with its days. A few have an event. */
export function calendar(request) {
  const [, kind, ...numbers] = parse(request).pathname.split('/');
  if (kind === 'event') return html(`Talk on ${word(numbers[0])}`, prose(numbers[0]));
  const [year, month, day] = numbers.map(Number);
  const date = new Date(year, month - 1, day || 1);
  const title = (day ? DAY : MONTH).format(date);
  const step = (months, days = 0) => {
    const to = new Date(year, month - 1 + months, (day || 1) + days);
    return link(`/calendar/${to.getFullYear()}/${to.getMonth() + 1}${days ? `/${to.getDate()}` : ''}`);
  };
  if (day) return html(title, `<p>Nothing is planned.</p>${step(0, -1)}${step(0, 1)}${step(0)}`);
  const event = month % 4 === 2 && year === 2020 ? link(`/event/${month}`, `Talk on ${word(month)}`) : '';
  const days = range(5).map((at) => link(`/calendar/${year}/${month}/${at + 1}`, at + 1));
  return html(title, `<p>${days.join('')}</p><p>${event}</p>${step(-1)}${step(1)}`);
}

/** No robots tag marks its actions. Each revision changes a word. */
export function wiki(pages, revisions) {
  return (request) => {
    const { pathname, searchParams } = parse(request);
    const name = pathname.split('/')[2];
    if (!name)
      return html(
        'Wiki',
        range(pages)
          .map((at) => link(`/wiki/${word(at)}`))
          .join(''),
      );
    const own = `/wiki/${name}`;
    const text = range(6)
      .map((at) => prose(name + at, 15))
      .join('');
    const tabs =
      ['edit', 'history', 'print'].map((action) => link(`${own}?action=${action}`, action)).join('') + link(own);
    const [action, revision] = [searchParams.get('action'), searchParams.get('rev')];
    if (action === 'history') {
      const rows = range(revisions).map(
        (at) => `<li>${link(`${own}?rev=${at}`, `${at} May 2020`)}${link(`${own}?rev=${at}&diff=prev`, 'diff')}`,
      );
      return html(`History of ${name}`, rows.join('') + tabs);
    }
    if (revision)
      return html(`${name}, revision ${revision}`, text.replace('<p>', `<p>${word(name + revision)} `) + tabs);
    return html(action ? `${action} ${name}` : name, text + tabs);
  };
}

/** Every file can be seen at every commit, under the commit's id in the path. */
export function gitBrowser(commits, files) {
  const idOf = (number) => digest(`commit ${number}`).toString('hex');
  const nameOf = (file) => `${word(`file ${file}`)}.c`;
  const change = (number) => prose(`change ${number}`, 12);
  return (request) => {
    const [, , view, reference, name] = parse(request).pathname.split('/');
    if (!view)
      return html(
        'Repository',
        link('/repo/tree/main') +
          range(commits)
            .map((at) => link(`/repo/commit/${idOf(at)}`))
            .join(''),
      );
    const number = reference === 'main' ? commits : range(commits).find((at) => idOf(at) === reference);
    const around = link(`/repo/tree/${reference}`) + (number < commits ? link(`/repo/commit/${reference}`) : '');
    if (view === 'commit') return html(`Fix ${word(`fix ${number}`)}`, change(number) + around);
    const at = ` at ${reference.slice(0, 7)}`;
    if (view === 'tree')
      return html(
        `Files${at}`,
        range(files)
          .map((file) => `<li>${link(`/repo/blob/${reference}/${nameOf(file)}`, nameOf(file))}`)
          .join(''),
      );
    const changes = range(number).filter((each) => nameOf(each % files) === name);
    return html(
      name + at,
      prose(name, 100) + changes.map(change).join('') + around + link(`/repo/blame/${reference}/${name}`),
    );
  };
}

/** Its lists ask not to be indexed, and each topic has a second page, and a link to each post. */
export function forum(lists) {
  return (request) => {
    const { searchParams } = parse(request);
    const [topic, start] = [searchParams.get('t'), Number(searchParams.get('start'))];
    if (topic) {
      const own = `/forum.php?f=1&t=${topic}`;
      const posts = range(3).map((at) => prose(`${topic} ${start} ${at}`) + link(`${own}&start=${start}&post=${at}`));
      return html(`Help with ${word(`topic ${topic}`)}`, posts.join('') + link(`${own}&start=3`));
    }
    const next = start + 1 < lists ? link(`/forum.php?f=1&start=${start + 1}`) : '';
    return html('Forum', link(`/forum.php?f=1&t=${start}&start=0`) + next, '<meta name=robots content=noindex>');
  };
}

/** The page limit only keeps a fault from making a test endless. */
export async function crawlSite(routes, path = '/', flags = {}) {
  const site = await serveSite({ '/': page('home'), ...routes });
  const crawl = new TestCrawl(new DataFolder('data', new MemoryFileSystem()));
  await crawl.run(site.url(path), { maxPages: 5000, ...flags }, { parsers: inlineParsers });
  const count = (pattern) => crawl.paths().filter((each) => pattern.test(each)).length;
  return { site, crawl, count, requests: site.paths().length };
}
