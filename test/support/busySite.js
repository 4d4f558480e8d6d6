import { crawlOf } from './crawling.js';
import { page, serveSite } from './sites.js';

const PAGES_A_SECTION = 50;
const NEW_PAGES_A_CHANGE = 0.05;

/**
 * A crawled site of sections and pages. In a round, the page of rank r changes with a chance of (hot / (hot + r))²,
 * and a few
 * busy sections gain pages. `lastmod` is `truthful`, `now`, `frozen`, or undefined for a site with no sitemap.
 */
export async function crawledBusySite({ pages, hot = pages / 100, lastmod }) {
  let seed = 1;
  const random = () => (seed = (seed * 48271) % 2147483647) / 2147483647;
  const pick = (count) => Math.floor(random() * count);
  const prose = () =>
    Array.from({ length: 12 }, () =>
      pick(36 ** 5)
        .toString(36)
        .replace(/\d/g, 'e'),
    ).join(' ');
  const began = Date.now() - 10 * 86_400_000;
  const model = new Map();
  const add = (path, parent, changedAt) => {
    model.set(path, { text: prose(), links: [], changedAt });
    model.get(parent)?.links.push(path);
    return path;
  };
  add('/', undefined, began);
  const sections = Array.from({ length: pages / PAGES_A_SECTION }, (_, at) => add(`/s${at}/`, '/', began));
  const addPage = (section, changedAt) => add(`${section}p${model.size}`, section, changedAt);
  const ranked = [];
  while (model.size < pages) ranked.splice(pick(ranked.length + 1), 0, addPage(sections[pick(sections.length)], began));

  const dateOf = ({ changedAt }) => new Date({ truthful: changedAt, now: Date.now(), frozen: began }[lastmod]);
  const entryOf = ([path, each]) =>
    `<url><lastmod>${dateOf(each).toISOString()}</lastmod><loc>${site.url(path)}</loc></url>`;
  const site = await serveSite({
    '/sitemap.xml': () => (lastmod ? `<urlset>${[...model].map(entryOf).join('')}</urlset>` : { status: 404 }),
    '*': ({ url }) => (model.has(url) ? page(model.get(url).text, ...model.get(url).links) : { status: 404 }),
  });
  const crawl = await crawlOf(site.url(), { maxPages: 0 });
  const fullRequests = site.forget().length;

  const change = (path) => Object.assign(model.get(path), { text: prose(), changedAt: Date.now() }) && path;
  const changeSome = () =>
    ranked.flatMap((path, rank) => {
      if (random() >= (hot / (rank + hot)) ** 2) return [];
      if (random() >= NEW_PAGES_A_CHANGE) return change(path);
      const section = sections[Math.floor(random() ** 4 * sections.length)];
      model.get(section).changedAt = Date.now();
      return [change(path), addPage(section, Date.now())];
    });
  /** `found` of the `changed` pages are stored as they now are, at `cost` of a full round's requests. */
  const quickRound = async (changed = changeSome()) => {
    site.forget();
    const texts = (await crawl.refresh({ quick: true, maxPages: 0 })).texts();
    const found = changed.filter((path) => texts[path] === model.get(path)?.text).length;
    return { changed: changed.length, found, cost: site.requests.length / fullRequests };
  };
  return { site, crawl, model, ranked, change, quickRound };
}

export async function totalOfRounds({ quickRound }, count) {
  const total = { changed: 0, found: 0, highestCost: 0 };
  for (let round = 0; round < count; round++) {
    const { changed, found, cost } = await quickRound();
    total.changed += changed;
    total.found += found;
    total.highestCost = Math.max(total.highestCost, cost);
  }
  return total;
}
