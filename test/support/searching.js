import { DataFolder, MemoryFileSystem } from '#dist/common/index.js';
import { Indexer } from '#dist/indexer/index.js';
import { SearchService } from '#dist/ranker/index.js';
import { appendToLog, pageEntry } from './pageLog.js';
import { stage } from './stage.js';

export const SITE = 'http://s.test';

export const memoryFolder = (fileSystem = new MemoryFileSystem()) => new DataFolder('/data', fileSystem);

/** `name` is a path on SITE without its slash, or a whole URL. */
export const urlOf = (name) => (name.includes('://') ? name : `${SITE}/${name}`);

export const nameOf = (url) => url.replace(`${SITE}/`, '');

export const page = (name, html, header) => pageEntry(urlOf(name), html, header);

export const serviceOver = (data, settings, options) =>
  SearchService.over(data, settings, { checkIntervalMs: 0, ...options });

/** Appends to the page log and indexes. */
export async function indexEntries(data, entries, settings, options) {
  await appendToLog(data, entries);
  return new Indexer(data, settings).update(options);
}

/** Indexes pages, given as log entries or as an object from names to HTML, and gives ways to search them. */
export async function searchable(pages, settings = {}) {
  const entries = Array.isArray(pages) ? pages : Object.entries(pages).map(([name, html]) => page(name, html));
  const place = stage.searchPlace(settings);
  await place.index(entries);
  return { ...place, ...searcherOf(place.service) };
}

export const searcherOver = (data, settings) => ({ data, ...searcherOf(serviceOver(data, settings)) });

function searcherOf(service) {
  const search = (query, options) => service.search({ query, ...options });
  const ranked = async (query, options) => (await search(query, options)).results.map(({ url }) => nameOf(url));
  const found = async (query, options) => (await ranked(query, { size: 100, correct: false, ...options })).sort();
  return { service, search, ranked, found };
}

export const markedWords = ({ snippet, highlights }) => highlights.map(([start, end]) => snippet.slice(start, end));

/** All that a searcher sees of some queries, for comparing two indexes. */
export async function answersTo(data, queries) {
  const service = serviceOver(data);
  const answers = [];
  for (const query of queries) {
    const { results, total, correction, facets } = await service.search({ query, size: 100, facets: true });
    const rounded = results.map((result) => ({ ...result, score: result.score.toFixed(5) }));
    answers.push({ query, total, correction, facets, results: rounded });
  }
  service.close();
  return answers;
}

/** A seeded stream of numbers from 0 up to 1. */
export function randomNumbers(seed) {
  let state = seed;
  return () => (state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32;
}
