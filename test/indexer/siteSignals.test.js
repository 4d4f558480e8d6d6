import { expect } from 'chai';
import { hashText, urlKey } from '#dist/common/index.js';
import { documentId, IndexSnapshot, PageIndex, signalField, signalValues, SITE_SIGNALS } from '#dist/indexer/index.js';
import { deletionEntry } from '../support/pageLog.js';
import { page, urlOf } from '../support/searching.js';
import { stage } from '../support/stage.js';

/** An example from the labels: how many posts of the same series are newer. */
const newerPosts = {
  name: 'newerPosts',
  version: 1,
  fallback: 0,
  async compute({ pages }) {
    const posts = [];
    for await (const [number, { url }] of pages.labels()) {
      const [, series, year] = /^(.*)-(\d{4})$/.exec(url) ?? [];
      if (series) posts.push({ number, series, year });
    }
    const values = new Float64Array(pages.size);
    for (const { number, series, year } of posts)
      values[number] = posts.filter((other) => other.series === series && other.year > year).length;
    return values;
  },
};

/** An example from the link graph, the documents and another signal: a listing's words for each outdated post. */
const wordsPerOldPost = {
  name: 'wordsPerOldPost',
  version: 1,
  fallback: -1,
  async compute(site) {
    const [{ edges }, newer] = [await site.links(), await site.valuesOf(newerPosts)];
    const counts = new Map();
    for (const run of edges()) {
      for (let at = 0; at < run.length; at += 2 + run[at + 1]) {
        const old = run.subarray(at + 2, at + 2 + run[at + 1]).filter((target) => newer[target] > 0);
        if (old.length > 0) counts.set(run[at], old.length);
      }
    }
    const values = new Float64Array(site.pages.size).fill(NaN);
    for await (const [number, { metadata }] of site.pages.documents([...counts.keys()].sort((a, b) => a - b)))
      values[number] = metadata.description.split(' ').length / counts.get(number);
    return values;
  },
};

const post = (year) => page(`report-${year}`, `<title>Report ${year}</title><p>It was ${year}.`);
const listing = page(
  'reports',
  `<title>Reports</title><meta name="description" content="All our reports">
  ${[2021, 2022, 2023].map((year) => `<a href="/report-${year}">${year}</a>`).join(' ')}`,
);

/** As search reads them. */
async function valuesOf({ data, cluster }, name) {
  const key = urlKey(urlOf(name));
  if (cluster) {
    const { hits } = await new PageIndex(cluster).search({
      query: { ids: { values: [documentId(key)] } },
      stored_fields: ['head'],
      docvalue_fields: [signalField('*')],
    });
    const [{ fields }] = hits.hits;
    const values = signalValues((signal) => JSON.parse(fields.head[0]).signals?.[signal]);
    expect(signalValues((signal) => fields[signalField(signal)]?.[0])).to.eql(values);
    return values;
  }
  const snapshot = IndexSnapshot.open(data);
  const segment = snapshot.segments.find((each) => each.find(hashText(key)) >= 0);
  const values = signalValues((signal) => segment.links?.signal(signal)?.[segment.find(hashText(key))]);
  snapshot.close();
  return values;
}

describe('a new site-wide signal', () => {
  const registered = [...SITE_SIGNALS];
  const register = (...signals) => SITE_SIGNALS.splice(0, Infinity, ...registered, ...signals);
  afterEach(() => register());

  it('gives each page a value, which follows the other pages', async () => {
    register(newerPosts, wordsPerOldPost);
    const place = stage.searchPlace();
    await place.index([post(2021), listing, post(2022)]);
    expect(await valuesOf(place, 'report-2021')).to.include({ newerPosts: 1, wordsPerOldPost: -1 });
    expect(await valuesOf(place, 'reports')).to.include({ newerPosts: 0, wordsPerOldPost: 3 });
    await place.index([post(2023)]);
    expect(await valuesOf(place, 'report-2021')).to.include({ newerPosts: 2 });
    expect(await valuesOf(place, 'reports')).to.include({ wordsPerOldPost: 1.5 });
    await place.index([2022, 2023].map((year) => deletionEntry(urlOf(`report-${year}`))));
    expect(await valuesOf(place, 'report-2021')).to.include({ newerPosts: 0 });
    expect(await valuesOf(place, 'reports')).to.include({ wordsPerOldPost: -1 });
  });

  it('reaches an index that was finished without it, or with an earlier version of it', async () => {
    const place = stage.searchPlace();
    await place.index([post(2021), listing, post(2022)]);
    register(newerPosts, wordsPerOldPost);
    expect(await place.index([])).to.include({ rebuilt: false });
    expect(await valuesOf(place, 'reports')).to.include({ wordsPerOldPost: 3 });
    register({ ...newerPosts, version: 2, compute: ({ pages }) => Array(pages.size).fill(7) });
    await place.index([]);
    expect(await valuesOf(place, 'reports')).to.include({ newerPosts: 7 });
    expect(await place.index([])).to.include({ indexed: 0 });
  });
});
