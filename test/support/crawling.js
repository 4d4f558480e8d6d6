import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import {
  crawlSettings,
  DataFolder,
  pageLimitSettings,
  SettingSources,
  targetOf,
  decodeDocument,
} from '#dist/common/index.js';
import { crawl, parseSeeds, UrlNarrator } from '#dist/crawler/index.js';
import { parse } from '#dist/crawler/pipeline/parse/parserThread.js';
import { ParserPool } from '#dist/crawler/pipeline/parse/ParserPool.js';
import { stage } from './stage.js';
import { temporaryFolder } from './folders.js';

/** Every name is this machine, so that no test asks a real name server. */
const loopbackResolver = async () => [{ address: '127.0.0.1', family: 4 }];

export const readCrawlSettings = (flags = {}) => ({
  ...new SettingSources(flags).read({ ...crawlSettings, ...pageLimitSettings }),
  threads: 1,
});

const contentOf = ({ title, description, language, blocks }) => ({ title, description, language, text: blocks.text });

/** For tests of hundreds of crawls, where starting threads would take most of the time. */
export const inlineParsers = { hasRoom: true, parse, close: async () => {} };

let sharedPool;

/** Real threads, which outlive a crawl because starting them takes longer than most tests. Idle ones end with the process. */
function sharedParsers({ parseTimeout }) {
  const pool = (sharedPool ??= new ParserPool({ threads: 1, timeoutMs: parseTimeout * 1000 }));
  return {
    get hasRoom() {
      return pool.hasRoom;
    },
    parse: (job) => pool.parse(job),
    close: async () => {},
  };
}

/** A crawl to run and look at: in a data folder or, in the cluster's tests, on the services. */
export class TestCrawl {
  notices = [];

  constructor(data = new DataFolder(temporaryFolder()), logFileBytes) {
    this.data = data;
    this.place = stage.crawlPlace(data, logFileBytes);
    this.backend = this.place.backend;
  }

  async run(seeds = [], flags = {}, options = {}) {
    const settings = readCrawlSettings(flags);
    const texts = [seeds].flat().map((text) => ({ text, source: 'seed', relativeTo: '.' }));
    const listener = { onNotice: (notice) => this.notices.push(notice) };
    this.summary = await this.place.change((backend) =>
      crawl({
        backend,
        settings,
        seeds: parseSeeds(texts, settings.baseUrl),
        listener,
        resolver: loopbackResolver,
        parsers: 'parsers' in options || 'parseTimeout' in flags ? undefined : sharedParsers(settings),
        ...options,
      }),
    );
    return this;
  }

  refresh(flags = {}, options = {}) {
    return this.run([], { refresh: true, ...flags }, options);
  }

  /** What the store holds now, by URL key: pages with their content, and aliases with their target. */
  entries() {
    const entries = new Map();
    for (const record of this.place.records()) {
      if (record.kind === 'page')
        entries.set(record.key, {
          ...record.header,
          ...contentOf(decodeDocument(record.parsed)),
          html: Buffer.from(record.raw).toString(),
        });
      else if (record.kind === 'alias') entries.set(record.key, { target: record.target });
    }
    return entries;
  }

  pages() {
    return [...this.entries().values()].filter(({ url }) => url).sort((a, b) => (a.url < b.url ? -1 : 1));
  }

  urls() {
    return this.pages().map(({ url }) => url);
  }

  paths() {
    return this.urls().map(targetOf);
  }

  texts() {
    return Object.fromEntries(this.pages().map(({ url, text }) => [targetOf(url), text]));
  }

  skipped(status) {
    return this.summary.skipped.find((skipped) => skipped.status === status);
  }

  async why(url) {
    const { status, story } = await new UrlNarrator(this.backend, () => ({ isIndexed: false, story: [] })).tell(url);
    return { status, text: story.join(' ') };
  }
}

export const crawlOf = (seeds, flags, options) => new TestCrawl().run(seeds, flags, options);

export function filesIn(folder) {
  return readdirSync(folder, { recursive: true })
    .map((name) => join(folder, name))
    .filter((path) => statSync(path).isFile());
}

export const bytesIn = (folder) => filesIn(folder).reduce((sum, path) => sum + statSync(path).size, 0);

export const rawContentOf = (folder) =>
  filesIn(folder)
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
